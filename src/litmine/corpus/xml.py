"""Streaming records out of XML without resolving entities or using the network."""

from collections.abc import Iterator
from typing import IO, Any

from lxml import etree

from litmine.errors import LitmineError


def xml_records(stream: IO[bytes], name: str, *tags: str) -> Iterator[Any]:
    """Yield each element with one of `tags`, and free it once the caller has moved on."""
    try:
        for _, element in etree.iterparse(
            stream, tag=tags, resolve_entities=False, no_network=True, load_dtd=False
        ):
            yield element
            element.clear()
            for finished in (element, *element.iterancestors()):
                while finished.getparent() is not None and finished.getprevious() is not None:
                    del finished.getparent()[0]
    except etree.XMLSyntaxError as error:
        raise LitmineError(
            f"{name} is not well-formed XML: {error.msg}. Repair it or fetch it again."
        ) from error


def whole_text(element: Any) -> str:
    """An element's text, inline markup included, with white space collapsed."""
    return "" if element is None else " ".join("".join(element.itertext()).split())
