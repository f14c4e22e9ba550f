"""Formatting, styles and lists."""
