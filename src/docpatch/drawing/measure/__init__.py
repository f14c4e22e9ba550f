"""Measures text as PowerPoint lays it out: fonts, shaping, line breaks and frames. Lengths are points."""
