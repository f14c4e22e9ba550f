"""Flat text, matching and word-by-word editing. Each format supplies the markup through `Paragraph`."""
