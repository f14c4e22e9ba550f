"""Office's equations, read and written as LaTeX."""
