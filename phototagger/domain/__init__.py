"""The plain types that all layers share."""
