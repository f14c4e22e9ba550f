"""Views of Word documents. Each module is the view of its name."""
