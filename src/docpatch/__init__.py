"""Verified edits of real Word and PowerPoint files."""
