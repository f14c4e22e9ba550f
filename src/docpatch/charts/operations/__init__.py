"""Operations on a chart that is already there."""
