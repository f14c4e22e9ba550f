"""The contract cases, a module for each subject."""
