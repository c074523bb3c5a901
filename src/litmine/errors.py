"""The errors that are shown to users without a traceback."""

import importlib.util


class LitmineError(Exception):
    """A fault in the user's files, settings or environment. The message names cause and remedy."""


class DamagedRecordError(LitmineError):
    """A fault in one record, past which reading can go on. Readers yield it, not raise it."""


def require_extra(purpose: str, *modules: str) -> None:
    missing = [module for module in modules if importlib.util.find_spec(module) is None]
    if missing:
        raise LitmineError(
            f"{purpose} needs the `workflow` extra ({', '.join(missing)} not installed). In a "
            "clone of litmine, run: pip install '.[workflow]'"
        )
