"""What callers see and operations build on: addresses, patches, footprints and paging."""
