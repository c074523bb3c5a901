"""The one error that is shown to users without a traceback."""


class LitmineError(Exception):
    """A fault in the user's files, settings or environment. The message names cause and remedy."""
