"""Word's half of the table operations."""
