"""Biomedical literature mining: two papers reproduced, and tools for your own corpus."""

from litmine.abbreviations.definition import Abbreviation

__all__ = ["Abbreviation", "find_abbreviations"]


def find_abbreviations(text: str) -> list[Abbreviation]:
    """Find the abbreviations that `text` defines, in the order of their short forms.

    >>> [(found.short, found.long) for found in find_abbreviations("Mean heart rate (HR) fell.")]
    [('HR', 'heart rate')]

    The first call after installing compiles the finder, which takes several seconds.
    """
    if not isinstance(text, str):
        raise TypeError(f"text must be a str, not {type(text).__name__}")
    # Imported here so that `import litmine` does not pay for the compiler.
    from litmine.abbreviations.finder import finding

    return finding.find(text, finding.shipped_model())
