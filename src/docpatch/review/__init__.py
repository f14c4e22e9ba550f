"""The local page on which a person reviews, accepts and selects."""
