"""What users are told when something is amiss: errors without a traceback, and notices."""

import importlib.util
import logging
from collections import Counter

REPEATED_NOTICES = 10
KILLED = "was killed, which most often means that memory ran out. Try fewer --jobs."


class LitmineError(Exception):
    """A fault in the user's files, settings or environment. The message names cause and remedy."""


class DamagedRecordError(LitmineError):
    """A fault in one record, past which reading can go on. Readers yield it, not raise it."""


class NotDocumentsError(LitmineError):
    """A file holds something else. Among a folder's files, it is passed over."""


def terminal_notices() -> logging.Handler:
    """Shows warnings. A folder may have one fault in every file, so each kind is cut short."""
    counts: Counter[object] = Counter()

    def is_early(record: logging.LogRecord) -> bool:
        counts[record.msg] += 1
        record.more = " Further such notices are left out." * (
            counts[record.msg] == REPEATED_NOTICES
        )
        return counts[record.msg] <= REPEATED_NOTICES

    handler = logging.StreamHandler()
    handler.setLevel(logging.WARNING)
    handler.setFormatter(logging.Formatter("litmine: %(message)s%(more)s"))
    handler.addFilter(is_early)
    return handler


def require_extra(purpose: str, *modules: str) -> None:
    missing = [module for module in modules if importlib.util.find_spec(module) is None]
    if missing:
        raise LitmineError(
            f"{purpose} needs the `workflow` extra ({', '.join(missing)} not installed). In a "
            "clone of litmine, run: pip install '.[workflow]'"
        )
