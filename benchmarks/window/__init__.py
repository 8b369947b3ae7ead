"""Measurements of the real window: its scale, and the effort of a review."""
