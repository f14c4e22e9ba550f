"""Pictures and PDF, made by LibreOffice from a temporary copy that can run and fetch nothing."""
