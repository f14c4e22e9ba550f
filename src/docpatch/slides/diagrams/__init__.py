"""Diagrams, drawn as groups of ordinary shapes."""
