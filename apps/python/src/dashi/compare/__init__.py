"""The command dashi-compare."""
