"""PowerPoint decks: addresses, views and operations."""
