import pytest

spacy = pytest.importorskip("spacy")
TEXT = "Mean heart rate (HR) fell. Then HR+BP and DNA rose."
EXPECTED = [("HR", "heart rate"), ("HR+BP", "heart rate")]


@pytest.fixture(scope="module")
def nlp():
    """Nothing here imports litmine, so spaCy must find the entry point."""
    pipeline = spacy.blank("en")
    pipeline.add_pipe("litmine_abbreviations")
    return pipeline


def pairs(doc):
    return [(span.text, span._.long_form.text) for span in doc._.abbreviations]


def test_a_mention_inside_a_token_gets_the_token(nlp):
    assert pairs(nlp(TEXT)) == EXPECTED


def test_it_survives_processes_and_storage(nlp):
    docs = list(nlp.pipe([TEXT, "None.", TEXT], n_process=2, batch_size=1))
    stored = spacy.tokens.DocBin(docs=docs, store_user_data=True).to_bytes()
    loaded = spacy.tokens.DocBin(store_user_data=True).from_bytes(stored).get_docs(nlp.vocab)
    assert list(map(pairs, loaded)) == [EXPECTED, [], EXPECTED]


def test_a_dictionary_gives_text_but_no_span(tmp_path):
    (tmp_path / "own.csv").write_text("short,long\nBP,blood pressure\n")
    nlp = spacy.blank("en")
    nlp.add_pipe("litmine_abbreviations", config={"dictionary": str(tmp_path / "own.csv")})
    [span] = nlp("Her BP fell.")._.abbreviations
    assert (span._.long_form, span._.long_form_text) == (None, "blood pressure")
