"""Pictures and PDF, made by an office application from a temporary copy that can run and fetch nothing."""
