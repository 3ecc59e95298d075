"""Checks the machine code of a build. See docs/machine-code.md."""
