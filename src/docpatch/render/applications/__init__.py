"""The office applications that can open a copy and make a PDF of it, behind one interface."""
