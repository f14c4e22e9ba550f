"""New content from Markdown. What a document already holds never passes through here."""
