"""Paragraphs and runs: reading, splicing, moving and deleting them."""
