"""Explains how two versions of a document differ, whichever programs saved them."""
