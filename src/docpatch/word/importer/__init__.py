"""Copies content from one Word package into another. `content.Importer` is the way in."""
