"""Views of decks. Each module is the view of its name."""
