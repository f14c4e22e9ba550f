"""What each method of `Document` does, a module for each, so that a command imports only its own."""
