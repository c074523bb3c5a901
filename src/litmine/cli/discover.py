"""What `litmine discover`, `explain` and `backtest` print."""

import logging
import sys
import textwrap
from pathlib import Path

from litmine.mining.backtest import OURS, Backtest, Result
from litmine.mining.folder import MinedFolder
from litmine.mining.records import Lead, Quotation
from litmine.views.terminal import print_records, print_table

log = logging.getLogger(__name__)

SHOWN_CHARACTERS = 200
LEAD_COLUMNS = (
    *("term", "score", "documents", "bridges", "shares"),
    *("query_doc_ids", "query_sentences", "candidate_doc_ids", "candidate_sentences"),
)
BRIDGE_COLUMNS = (
    *("bridge", "share"),
    *("query_doc_id", "query_sentence", "candidate_doc_id", "candidate_sentence"),
)


def print_leads(query: list[str], leads: list[Lead], before: int | None, html: Path | None) -> None:
    _write_page(query, leads, before, html)
    if not leads:
        log.warning("No term is left that has a bridge to the query and no document with it.")
    if sys.stdout.isatty():
        rows = ((lead.term, lead.score, lead.documents, _paths(lead)) for lead in leads)
        print_table(("term", "score", "documents", "evidence"), rows)
        return
    print_records(LEAD_COLUMNS, map(_lead_row, leads))


def print_explanation(term: str, lead: Lead, before: int | None, html: Path | None) -> None:
    """Direct evidence comes first, as rows with no bridge."""
    _write_page([term], [lead], before, html)
    log.warning("Documents with both: %d. The score is %s.", lead.shared_documents, lead.score)
    rows: list[tuple[object, ...]] = [("", None, q.doc_id, q.text, "", "") for q in lead.direct]
    for bridge in lead.bridges:
        first, second = bridge.with_query, bridge.with_candidate
        rows.append(
            (bridge.term, bridge.share, first.doc_id, first.text, second.doc_id, second.text)
        )
    if sys.stdout.isatty():
        brief = [
            (a or "(direct)", b, f"{d} [{c}]", f and f"{f} [{e}]") for a, b, c, d, e, f in rows
        ]
        print_table(("bridge", "share", term, lead.term), brief)
    else:
        print_records(BRIDGE_COLUMNS, rows)


def print_backtest(folder: Path, cut: int, queries: Path | None, candidates: Path | None) -> None:
    mined = MinedFolder(folder)
    years = mined.years
    results = list(
        Backtest(mined.terms, mined.occurrences, years, cut, queries, candidates).results()
    )
    print_records(Result._fields, results)
    real, *shuffled = (r for r in results if (r.ranker, r.measure) == (OURS, "AUC"))
    if (real.lead_low or 0) <= 0:
        log.warning("On this corpus, discover is not clearly better than sorting by frequency.")
    elif shuffled and (shuffled[0].lead_high or 0) >= (real.lead_low or 0):
        log.warning(
            "Discover beats frequency, but no more than it does with the years shuffled. So it "
            "fills gaps in this corpus, and shows no foresight."
        )


def _lead_row(lead: Lead) -> tuple[object, ...]:
    sides = [b.with_query for b in lead.bridges], [b.with_candidate for b in lead.bridges]
    quoted = [[getattr(q, field) for q in side] for side in sides for field in ("doc_id", "text")]
    names, shares = [b.term for b in lead.bridges], [f"{b.share:.2f}" for b in lead.bridges]
    return lead.term, lead.score, lead.documents, names, shares, *quoted


def _paths(lead: Lead) -> list[str]:
    return [
        line
        for bridge in lead.bridges
        for line in (
            f"Via {bridge.term} ({bridge.share:.0%}):",
            *map(_brief, (bridge.with_query, bridge.with_candidate)),
        )
    ]


def _brief(quotation: Quotation) -> str:
    start = max(0, min(quotation.marks, default=(0, 0))[0] - SHOWN_CHARACTERS // 4)
    start = quotation.text.rfind(" ", 0, start) + 1
    text = textwrap.shorten(quotation.text[start:], SHOWN_CHARACTERS, placeholder=" …")
    return f"“{'… ' * bool(start)}{text}” [{quotation.doc_id}]"


def _write_page(query: list[str], leads: list[Lead], before: int | None, html: Path | None) -> None:
    if html:
        from litmine.views.lead_page import write_lead_page

        write_lead_page(html, query, leads, before)
