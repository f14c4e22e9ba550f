"""Formatting, and what is inherited from layout, master and theme."""
