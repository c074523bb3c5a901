"""Every setting of the workflow, with its type, its meaning and the papers' value as default."""

import re
import zlib
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
)

from litmine.encoders import PoolingName, Precision
from litmine.mining.build.options import SENTENCE_MODEL


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _without_repeats(names: list[str]) -> list[str]:
    return list(dict.fromkeys(names))


def _pattern(text: str) -> str:
    try:
        re.compile(text)
    except re.error as error:
        raise ValueError(f"it is not a regular expression ({error})") from error
    return text


# BioBERT's usual checkpoint is a bare encoder. Its makers also publish it with its heads.
SAME_MODEL_WITH_HEADS = {"dmis-lab/biobert-v1.1": "dmis-lab/biobert-base-cased-v1.1"}

# Names become parts of paths and wildcard values.
Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]*$")]
Names = Annotated[
    list[Name], Field(min_length=1), BeforeValidator(_listed), AfterValidator(_without_repeats)
]
Sizes = Annotated[
    list[PositiveInt],
    Field(min_length=1),
    BeforeValidator(_listed),
    AfterValidator(lambda sizes: sorted(set(sizes))),
]
Numbers = Annotated[
    list[Annotated[int, Field(ge=0, lt=2**31)]],
    Field(min_length=1),
    BeforeValidator(_listed),
    AfterValidator(lambda numbers: sorted(set(numbers))),
]
Paths = Annotated[list[Path], Field(min_length=1), BeforeValidator(_listed)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)


class Source(Section):
    url: str
    """The file's address; for PubMed, the folder's."""
    checksum: Annotated[str, Field(pattern=r"^(md5|sha256):[0-9a-fA-F]{8,}$")] | None = None
    """`sha256:` or `md5:`, then the digest or at least its first eight digits."""
    md5_url: str | None = None
    """An address that gives the file's MD5, for a file whose checksum is not known beforehand."""


class Reading(Section):
    id_column: str | None = None
    """The column or JSON field that names a document, if not one of the usual."""
    text_columns: Annotated[list[str], BeforeValidator(_listed)] = []
    """The columns or JSON fields that hold its text, if not the usual."""
    year_column: str | None = None
    """The column or JSON field that dates a document, if not one of the usual."""
    lines: bool = False
    """Whether each line of a plain-text file is a document."""
    skip_bad: bool = False
    """Whether to count damaged records and files and go on, and not stop at the first."""
    encoding: str | None = None
    """The files' encoding, if it is not Unicode or Windows-1252."""


class Word2vec(Section):
    epochs: PositiveInt = 5
    """Passes over the corpus."""


class Glove(Section):
    epochs: PositiveInt = 25
    """Passes over the co-occurrence counts."""
    window: PositiveInt = 15
    """Words on each side that count as context."""


class Pretraining(Section):
    enabled: bool = True
    """Whether to run it. If not, Table 3 and Figure 5 hold the base model alone."""
    checkpoint: str | None = None
    """The model to start from, if `embeddings.model` lacks its pre-training heads."""
    steps: PositiveInt = 100_000
    """Updates of the weights."""
    warmup_steps: NonNegativeInt = 10_000
    """Updates over which the learning rate rises."""
    batch_size: PositiveInt = 32
    """Sentence pairs in an update."""
    sequence_pieces: Annotated[int, Field(ge=8)] = 128
    """The longest sentence pair, in pieces."""
    learning_rate: PositiveFloat = 5e-5
    """The peak learning rate."""


class Embeddings(Section):
    corpus: Name = "cord19"
    """The dataset that supplies contexts and training text."""
    benchmarks: Names = ["Bio-SimVerb", "Bio-SimLex"]
    """Datasets of rated word pairs."""
    model: str = "dmis-lab/biobert-v1.1"
    """The encoder called `base`: a Hugging Face name, with an optional `@revision`, or a folder."""
    layers: PositiveInt = 12
    """The last layer to score. Layer 0 is the input."""
    sizes: Sizes = [500, 1000, 5000]
    """Contexts a word (n) in Tables 1 and 2."""
    pilot_sizes: Sizes = [10, 50, 100, 500, 1000]
    """Contexts a word (n) in Table 3."""
    min_count: PositiveInt = 5
    """Occurrences that put a word in the corpus vocabulary."""
    extraction_shards: PositiveInt = 1
    """Jobs that share one pass of BERT."""
    biowordvec: Literal["download", "if-present", "skip"] = "download"
    """Whether to fetch BioWordVec, use it only if `data_dir` holds it, or leave it out."""
    word2vec: Word2vec = Word2vec()
    glove: Glove = Glove()
    pretraining: Pretraining = Pretraining()

    def sizes_of(self, topic: str) -> list[int]:
        return self.pilot_sizes if topic == "pilot" else self.sizes

    @property
    def pretraining_start(self) -> str:
        with_heads = SAME_MODEL_WITH_HEADS.get(self.model.partition("@")[0], self.model)
        return self.pretraining.checkpoint or with_heads


class Abbreviations(Section):
    gold_sets: Names = ["Ab3P", "BIOADI", "MEDSTRACT", "SH"]
    """Datasets of labelled definitions."""
    model: str = "google-bert/bert-large-uncased-whole-word-masking-finetuned-squad"
    """The question-answering model, named as `embeddings.model` is."""
    context: Literal["sentence", "passage"] = "passage"
    """What BERT reads with each question."""
    finder_context: Literal["sentence", "passage"] | None = None
    """What it reads for the finder's `+ BERT` rows, if not the same."""
    question_shards: PositiveInt = 1
    """Jobs that share one gold set's questions."""
    corpora: Names = ["pubmed"]
    """The datasets in which `freq` is counted."""
    corpora_hold_gold: bool = True
    """Whether those already contain the gold sets' abstracts. If not, they are added once."""


class Word2vecSetting(Section):
    window: PositiveInt
    """Words on each side."""
    epochs: PositiveInt
    """Passes over the corpus."""


class Compare(Section):
    models: Annotated[list[str], BeforeValidator(_listed), AfterValidator(_without_repeats)] = []
    """Encoders, named as `embeddings.model` is. With none, that one is used."""
    poolings: Annotated[
        list[PoolingName],
        Field(min_length=1),
        BeforeValidator(_listed),
        AfterValidator(_without_repeats),
    ] = ["mean"]
    """How the vectors of a term's pieces become one."""
    seeds: Numbers = [0]
    """Each draws another sample of contexts."""
    model_seeds: dict[str, Numbers] = {}
    """Other seeds for some of the models, by name."""
    layers: Numbers | None = None
    """The layers to choose among; null for all that each model has."""
    contexts: PositiveInt = 10
    """Short contexts a term."""
    corpus: Name | None = None
    """The dataset that supplies contexts, if not `embeddings.corpus`."""
    benchmarks: Names | None = None
    """Datasets of rated pairs, if not `embeddings.benchmarks`."""
    vectors: Annotated[list[Name], BeforeValidator(_listed)] = []
    """Datasets that are files of vectors, to score as they are."""
    word2vec: list[Word2vecSetting] = [
        Word2vecSetting(window=window, epochs=epochs) for window in (2, 5) for epochs in (5, 15)
    ]
    """The settings that word2vec chooses among. With none, it is left out."""
    word2vec_corpus: Name | None = None
    """The dataset that word2vec learns from, if not the same."""

    @property
    def models_by_key(self) -> dict[str, str]:
        """A key names a model's files. It depends on that model alone, so adding one moves none."""
        readable = (re.sub(r"\W+", "-", Path(name).name) for name in self.models)
        pairs = zip(readable, self.models, strict=True)
        return {f"{start}-{zlib.crc32(name.encode()):08x}": name for start, name in pairs}

    def label(self, model: str, reading: str) -> str:
        """`reading` is a seed, or `bare`."""
        endings = [Path(name).name for name in self.models]
        name = Path(model).name if endings.count(Path(model).name) == 1 else model
        return {"bare": f"{name}, bare term", "0": name}.get(reading, f"{name} (seed {reading})")


class Expansion(Section):
    corpus: Name = "pubmed"
    """The dataset whose definitions make the dictionary and the distant cases."""


class Recipe(Section):
    checks: Annotated[list[Name], BeforeValidator(_listed)] = [
        "UMNSRS-sim",
        "UMNSRS-rel",
        "MayoSRS",
    ]
    """Datasets of rated pairs that play no part in choosing the recipe."""
    contexts: PositiveInt = 10
    """Contexts a word for BERT."""
    sentence_model: str = SENTENCE_MODEL
    """The sentence encoder, which reads each term alone."""


class Discovery(Section):
    corpus: Name = "cord19"
    """The dataset to mine."""
    exclude: Annotated[str, AfterValidator(_pattern)] = "covid|sars-cov-2|2019-ncov"
    """Documents in which this regular expression matches, in any case, are left out."""
    query: str = "coronavirus"
    """The term to rank against."""
    candidates: Name = "DrugBank"
    """The dataset of terms to rank, with their synonyms."""
    relevant: Name = "trial-drugs"
    """The dataset of candidates that count as hits."""
    min_count: PositiveInt = 5
    """Occurrences that a candidate needs to be ranked."""
    contexts: PositiveInt = 10
    """Contexts a term for BERT."""


class Backtest(Section):
    cut: PositiveInt
    """The last year that counts as known."""
    queries: Name | None = None
    """The dataset of terms to ask about; null for random phrases."""
    candidates: Name | None = None
    """The dataset of terms to rank; null for random phrases."""
    links: Name | None = None
    """A dataset laid out as repoDB is, whose approved pairs are the hits of a second test."""


class Settings(Section):
    preset: Literal["demo", "small", "workstation", "paper"] = "demo"
    """The starting values for all other settings."""
    data_dir: Path = Path("data")
    """What is here is used, and the rest is downloaded into it."""
    seed: Annotated[int, Field(ge=0, lt=2**31)] = 0
    """Seeds context samples and all training."""
    shards: PositiveInt = 64
    """Parts that a corpus is split into, each a job of its own."""
    precision: Precision = "auto"
    """`auto` runs BERT in 16 bits where that is faster; `low` also uses int8 on a CPU."""
    deterministic: bool = False
    """Train word2vec on one thread, so that a seed gives the same vectors every time."""
    cord19_release: date = date(2022, 6, 2)
    """The release to download if `data_dir` has no `cord19` folder."""
    pubmed_files: PositiveInt | None = None
    """How many baseline files to download if `data_dir` has no `pubmed` folder; null for all."""
    datasets: dict[Name, Paths] = {}
    """Your own data, as a name and its files or folders."""
    sources: dict[Name, Source] = {}
    """Other addresses or checksums for the downloads in `resources/sources.tsv`."""
    reading: Reading = Reading()
    embeddings: Embeddings = Embeddings()
    abbreviations: Abbreviations = Abbreviations()
    compare: Compare = Compare()
    expansion: Expansion = Expansion()
    recipe: Recipe = Recipe()
    discovery: Discovery = Discovery()
    backtests: dict[Name, Backtest] = {
        "pubmed": Backtest(cut=1999, queries="diseases", candidates="DrugBank", links="repoDB"),
        "acl": Backtest(cut=2019),
    }
    """The test to run on each dated corpus, by the name of its dataset."""

    @property
    def comparison(self) -> Compare:
        """`compare`, with what it leaves out taken from `embeddings`."""
        own, study = self.compare, self.embeddings
        filled = {
            "models": own.models or [study.model],
            "corpus": (corpus := own.corpus or study.corpus),
            "benchmarks": own.benchmarks or study.benchmarks,
            "word2vec_corpus": own.word2vec_corpus or corpus,
        }
        return own.model_copy(update=filled)

    @property
    def insist_on_gpu(self) -> bool:
        """Whether a card that torch cannot use is an error: on a CPU, these presets take weeks."""
        return self.preset in ("workstation", "paper")
