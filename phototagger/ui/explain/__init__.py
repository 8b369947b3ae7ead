"""Panels that show why a photo got its suggestions."""

from phototagger.ui.explain.beam_panel import BeamPanel
from phototagger.ui.explain.why_panel import WhyPanel

__all__ = ["BeamPanel", "WhyPanel"]
