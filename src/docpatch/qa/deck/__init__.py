"""The rules for decks. Each takes a slide as a `Scene` and yields findings."""
