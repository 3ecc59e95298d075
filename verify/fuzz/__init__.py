"""libFuzzer targets, their seeds, and the command that runs them."""
