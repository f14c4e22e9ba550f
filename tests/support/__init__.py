"""What the tests share. None of it imports the product, except `contract` and `driver`."""
