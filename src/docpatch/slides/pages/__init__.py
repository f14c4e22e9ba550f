"""Slides as wholes: their order, layouts, notes, copies and imports."""
