"""The papers' experiments, run again on modlane's kernels."""
