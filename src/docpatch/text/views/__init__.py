"""Views of text that both formats have."""
