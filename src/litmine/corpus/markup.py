"""Plain passages from marked-up text: element trees, HTML inside a field, and TeX."""

import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from html.entities import html5
from typing import Any

BREAK = "\0"
HTML_BLOCKS = (
    "article aside blockquote caption dd div dl dt figcaption figure h1 h2 h3 h4 h5 h6 header li "
    "main ol p pre section table title tr ul"
)
_FIELD_BLOCKS = {*HTML_BLOCKS.split(), "abstract", "abstracttext", "br", "list-item", "sec"}
_FIELD_INLINE = "a b bold em font i inf italic sc scp small span strong sub sup u underline"
# Only known tags with well-formed attributes count, so that `a<b and c>d` stays.
_TAG = re.compile(
    rf"</?(?:(?:jats|mml|ns\d):([\w-]+)|({'|'.join([*_FIELD_BLOCKS, *_FIELD_INLINE.split()])}))"
    r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))*\s*/?>""",
    re.I,
)
_SURE_TAG = re.compile(r"</\w|<br\b|<p>", re.I)
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7};|#[xX][\da-fA-F]{1,6};|[A-Za-z][A-Za-z\d]{1,30};)")
_TEX_BODY = re.compile(r"\\begin\{document\}(.*)\\end\{document\}", re.S)


@dataclass(frozen=True)
class Layout:
    """How a format's tags shape its text. Each field lists tags, separated by spaces."""

    blocks: str
    spaced: str = ""
    dropped: str = ""

    def passages(self, elements: Iterable[Any]) -> tuple[str, ...]:
        """A block starts a passage of its own, even inside a paragraph."""
        edges = dict.fromkeys(self.blocks.split(), BREAK) | dict.fromkeys(self.spaced.split(), " ")
        dropped = set(self.dropped.split())

        def fragments(element: Any) -> Iterator[str]:
            if element.tag not in dropped:
                yield (edge := edges.get(element.tag, "")) + (element.text or "")
                for child in element:
                    yield from fragments(child)
                    yield child.tail or ""
                yield edge

        return _split(BREAK.join("".join(fragments(element)) for element in elements))


def field_passages(fields: Iterable[str]) -> tuple[str, ...]:
    """Databases leave HTML in titles and abstracts. A field that holds none is kept as it is."""
    passages: list[str] = []
    for field in fields:
        text = _ENTITY.sub(_character, field) if "&" in field else field
        if "<" in text and BREAK not in text and _SURE_TAG.search(text) and _TAG.search(text):
            passages += _split(_TAG.sub(_edge, text))
        elif text:
            passages.append(text)
    return tuple(passages)


def replace_element(element: Any, text: str = "") -> None:
    element.clear(keep_tail=True)
    element.text = text


@lru_cache(maxsize=1 << 12)
def tex_text(tex: str) -> str:
    from pylatexenc.latex2text import LatexNodes2Text

    body = match[1] if (match := _TEX_BODY.search(tex)) else tex
    try:
        return str(LatexNodes2Text(strict_latex_spaces=True).latex_to_text(body)).strip()
    except Exception:  # The converter fails in many ways on broken TeX, which is still text.
        return body


def _character(entity: re.Match[str]) -> str:
    return html.unescape(f"&{entity[1]}") if entity[1] in html5 or "#" in entity[1] else entity[0]


def _edge(tag: re.Match[str]) -> str:
    return BREAK if (tag[1] or tag[2]).lower() in _FIELD_BLOCKS else ""


def _split(text: str) -> tuple[str, ...]:
    return tuple(filter(None, (" ".join(part.split()) for part in text.split(BREAK))))
