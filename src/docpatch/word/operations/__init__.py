"""Operations on Word documents, grouped by subject."""
