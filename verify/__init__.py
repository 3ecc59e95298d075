"""Evidence about the built code. Run each part as `python3 -m verify.NAME` from the root of the tree."""
