"""What tables of both formats share: the grid, the requests and the operations."""
