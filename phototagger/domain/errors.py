"""Failures that are worded for the user."""


class PhototaggerError(Exception):
    """A failure whose message names its cause and can be shown as it is."""


class CancelledError(Exception):
    """Raised by a progress callback to stop the work that called it."""


def describe(error: Exception) -> str:
    """The cause of an error, without the errno and the path that OSError adds."""
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return str(error) or type(error).__name__
