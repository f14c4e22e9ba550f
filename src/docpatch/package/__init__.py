"""The Office package, whatever it holds: ZIP, XML, relationships, content types and limits."""
