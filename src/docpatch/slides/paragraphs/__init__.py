"""The text of shapes and cells."""
