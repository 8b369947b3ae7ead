"""Vectors to tags: the relevance model, PLSA, style, learning, and the model file."""

from phototagger.models.model import Model
from phototagger.models.model_file import SUFFIX, describe_model, load_model, save_model
from phototagger.models.own_keywords import with_keywords
from phototagger.models.style import Styles
from phototagger.models.tagger import Request, Subject, Tagger

__all__ = [
    "SUFFIX",
    "Model",
    "Request",
    "Styles",
    "Subject",
    "Tagger",
    "describe_model",
    "load_model",
    "save_model",
    "with_keywords",
]
