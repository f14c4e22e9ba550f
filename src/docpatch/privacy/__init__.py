"""What a file holds beyond what a reader sees: finding it, and taking it out."""
