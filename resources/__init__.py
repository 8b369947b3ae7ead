"""Bundled models, the text they are built from, and icons."""
