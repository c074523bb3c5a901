"""`nlp.add_pipe("litmine_abbreviations")`, with the attribute names of scispaCy's detector.

Only offsets and strings are kept on a document, so it survives pickling, processes and `DocBin`.
"""

from spacy.language import Language
from spacy.tokens import Doc, Span

from litmine.abbreviations.dictionary import Dictionary, expander_of
from litmine.abbreviations.finder.inference import Finder
from litmine.abbreviations.forms import unwrapped
from litmine.abbreviations.mentions import link

KEY = "litmine_abbreviations"


class AbbreviationLinker:
    def __init__(self, dictionary: str | None = None) -> None:
        self._dictionary = Dictionary.load(dictionary) if dictionary else None
        _set_extensions()

    def __call__(self, doc: Doc) -> Doc:
        _set_extensions()  # A process that was spawned, not forked, has none yet.
        definitions = Finder.shipped().find(text := doc.text)
        spans = {unwrapped(d.assembled or d.long): list(d.long_span) for d in reversed(definitions)}
        doc.user_data[KEY] = {
            _key(tokens): [mention.long, spans.get(mention.long)]
            for mention in reversed(link(text, definitions, expander_of(self._dictionary)))
            if mention.long and (tokens := doc.char_span(*mention.span, alignment_mode="expand"))
        }
        return doc


@Language.factory(KEY, default_config={"dictionary": None})
def make_linker(nlp: Language, name: str, dictionary: str | None) -> AbbreviationLinker:
    return AbbreviationLinker(dictionary)


def _key(span: Span) -> str:
    return f"{span.start_char}:{span.end_char}"


def _abbreviations(doc: Doc) -> list[Span]:
    """A mention inside a token, such as the `TNF` of `TNF/IL6`, gets the whole token."""
    offsets = sorted(tuple(map(int, key.split(":"))) for key in doc.user_data.get(KEY, ()))
    spans = (doc.char_span(start, end, alignment_mode="expand") for start, end in offsets)
    return [span for span in spans if span is not None]


def _long_form(span: Span) -> Span | None:
    """As a span of the document. None if only the dictionary gives it."""
    _, offsets = span.doc.user_data.get(KEY, {}).get(_key(span), (None, None))
    return span.doc.char_span(offsets[0], offsets[1], alignment_mode="expand") if offsets else None


def _long_form_text(span: Span) -> str | None:
    text: str | None = span.doc.user_data.get(KEY, {}).get(_key(span), (None, None))[0]
    return text


def _set_extensions() -> None:
    Doc.set_extension("abbreviations", getter=_abbreviations, force=True)
    Span.set_extension("long_form", getter=_long_form, force=True)
    Span.set_extension("long_form_text", getter=_long_form_text, force=True)
