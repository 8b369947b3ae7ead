"""Vectors to tags."""
