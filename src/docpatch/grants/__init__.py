"""The host's limits on an agent: what a patch may write, copy from, insert at and load."""
