"""Telling the user how long a step will take."""

import logging

log = logging.getLogger(__name__)


def announce(work: str, seconds: float) -> None:
    minutes = round(seconds / 60)
    if minutes < 2:
        duration = "a minute or less"
    else:
        duration = (
            f"about {minutes} minutes" if minutes < 120 else f"about {minutes / 60:.0f} hours"
        )
    log.warning("%s: %s.", work, duration)
