"""Tracked changes."""
