"""Suggests keywords for photos and exports them to XMP sidecars."""
