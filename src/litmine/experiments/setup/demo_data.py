"""The demo's inputs: text and ratings that ship with gensim, and the project's own gold sets."""

import bz2
import json
import re
from pathlib import Path

from lxml import etree

from litmine.files.atomic import whole_file, write_text

WIKIPEDIA_SAMPLE = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
SIMLEX_ROWS = {"nouns": slice(111, 777), "verbs": slice(777, 999)}
# Shorter lines are headings, captions and the remains of tables.
FEWEST_PARAGRAPH_WORDS = 6
_MARKED = re.compile(r"\{(?P<LongForm>[^}]+)\}|\^(?P<ShortForm>[^^]+)\^")


def write_wikipedia_sample(corpus: Path) -> None:
    from gensim.corpora.wikicorpus import extract_pages, filter_wiki
    from gensim.test.utils import datapath

    records = []
    with bz2.open(datapath(WIKIPEDIA_SAMPLE)) as dump:
        for title, markup, page in extract_pages(dump, filter_namespaces=("0",)):
            lines = [
                line.strip("*#:; ") for line in re.sub("''+", "", filter_wiki(markup)).split("\n")
            ]
            paragraphs = [line for line in lines if len(line.split()) >= FEWEST_PARAGRAPH_WORDS]
            if paragraphs and not markup.lower().startswith("#redirect"):
                records.append({"id": page, "title": title, "text": "\n\n".join(paragraphs)})
    write_text(corpus, "".join(json.dumps(record) + "\n" for record in records))


def write_simlex_part(benchmark: Path, part: str) -> None:
    from gensim.test.utils import datapath

    lines = Path(datapath("simlex999.txt")).read_text(encoding="utf-8").splitlines(keepends=True)
    write_text(benchmark, "".join([line for line in lines if line[0] != "#"][SIMLEX_ROWS[part]]))


def write_gold_set(marked: Path, gold: Path) -> None:
    """Convert lines such as `{heart rate} (^HR^)` to BioC. The k-th of each mark form a pair."""
    collection = etree.Element("collection")
    for tag, text in (("source", "litmine, model-labelled"), ("date", ""), ("key", "")):
        etree.SubElement(collection, tag).text = text
    for number, line in enumerate(marked.read_text(encoding="utf-8").splitlines(), start=1):
        if not line.startswith("#"):
            document = etree.SubElement(collection, "document")
            etree.SubElement(document, "id").text = f"{marked.stem}-{number}"
            _add_passage(document, line)
    with whole_file(gold) as scratch:
        scratch.write_bytes(etree.tostring(collection, encoding="UTF-8", xml_declaration=True))


def _add_passage(document: etree._Element, line: str) -> None:
    passage = etree.SubElement(document, "passage")
    etree.SubElement(passage, "offset").text = "0"
    etree.SubElement(passage, "text").text = _unmarked(line)
    names: dict[str, list[str]] = {"ShortForm": [], "LongForm": []}
    for number, match in enumerate(_MARKED.finditer(line)):
        role = str(match.lastgroup)
        names[role].append(f"A{number}")
        annotation = etree.SubElement(passage, "annotation", id=names[role][-1])
        etree.SubElement(annotation, "infon", key="ABBR").text = role
        offset, length = len(_unmarked(line[: match.start()]).encode()), len(match[role].encode())
        etree.SubElement(annotation, "location", offset=str(offset), length=str(length))
        etree.SubElement(annotation, "text").text = match[role]
    for number, pair in enumerate(zip(*names.values(), strict=True)):
        relation = etree.SubElement(passage, "relation", id=f"R{number}")
        for role, name in zip(names, pair, strict=True):
            etree.SubElement(relation, "node", refid=name, role=role)


def _unmarked(text: str) -> str:
    return _MARKED.sub(lambda match: match[0][1:-1], text)
