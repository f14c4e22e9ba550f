"""Views of the package, the same in both formats."""
