"""What a deck's masters, layouts and slides say about how a new slide should look."""
