"""Operations on text, in both formats."""
