"""Shapes: finding, placing, connecting and removing them."""
