"""The files and jobs that gaps.py times."""
