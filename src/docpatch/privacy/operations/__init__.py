"""`redact` and `sanitize`."""
