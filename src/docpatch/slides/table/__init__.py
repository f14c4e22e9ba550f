"""A deck's half of the table operations."""
