"""Operations on decks, grouped by subject."""
