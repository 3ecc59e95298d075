"""The record of what the shared libraries promise to programs that are already built, and its check."""
