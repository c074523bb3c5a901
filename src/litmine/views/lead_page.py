"""Leads and their evidence as one page that needs no other file."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

import jinja2

from litmine.files.atomic import write_text
from litmine.mining.records import Lead, Quotation

DRAWN_LEADS = 12
# Row numbers of a user's own table would pass for the earliest PMIDs, which have under five digits.
_PMID = re.compile(r"(?:PMID:? ?|pubmed[: ])?([1-9]\d{4,8})", re.I)
_PMCID = re.compile(r"PMC\d+")
_DOI = re.compile(r"(?:https?://(?:dx\.)?doi\.org/|doi:)?(10\.\d{4,9}/\S+)", re.I)


def write_lead_page(target: Path, query: list[str], leads: list[Lead], before: int | None) -> None:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"address": _address, "pieces": _pieces}
    drawn = leads[:DRAWN_LEADS]
    bridges = list(dict.fromkeys(bridge.term for lead in drawn for bridge in lead.bridges))
    page = environment.get_template("leads.html").render(
        query=" or ".join(query), leads=leads, before=before, drawn=drawn, bridges=bridges
    )
    write_text(target, page)


def _address(doc_id: str) -> str | None:
    if pmid := _PMID.fullmatch(doc_id):
        return f"https://pubmed.ncbi.nlm.nih.gov/{pmid[1]}/"
    if doi := _DOI.fullmatch(doc_id):
        return f"https://doi.org/{quote(doi[1])}"
    return f"https://pmc.ncbi.nlm.nih.gov/articles/{doc_id}/" if _PMCID.fullmatch(doc_id) else None


def _pieces(quotation: Quotation) -> Iterator[tuple[str, str]]:
    """Each stretch of plain text, with the marked one after it."""
    done = 0
    for start, end in quotation.marks:
        yield quotation.text[done:start], quotation.text[start:end]
        done = end
    yield quotation.text[done:], ""
