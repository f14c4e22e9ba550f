"""Table operations that are the same in both formats."""
