"""Charts and their workbooks, for both formats."""
