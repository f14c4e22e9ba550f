"""The server for agents. It translates tool calls, and keeps them within what its host allows."""
