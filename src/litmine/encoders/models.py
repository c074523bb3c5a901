"""Finding a model's files, and loading its configuration, tokenizer and weights."""

import logging
from dataclasses import asdict, dataclass
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from litmine.errors import LitmineError
from litmine.files.atomic import read_json, write_json

log = logging.getLogger(__name__)

SUPPORT_FILES = ("*.json", "*.txt", "*.model")
WEIGHT_FILES = ("*.safetensors", "pytorch_model*.bin")
# Uncased vocabularies hold next to no capitalised words; BERT's cased one holds about 30%.
CASED_VOCABULARY_SHARE = 0.02


@dataclass(frozen=True)
class ModelRecord:
    name: str
    revision: str | None
    folder: str

    @classmethod
    def load(cls, record: Path) -> "ModelRecord":
        return cls(**read_json(record))

    def save(self, record: Path) -> None:
        write_json(record, asdict(self))

    def files(self) -> str:
        """The model's folder. A hub model that has left the cache is downloaded again."""
        if (Path(self.folder) / "config.json").is_file():
            return self.folder
        if self.revision is None:
            raise LitmineError(f"The model folder {self.folder} has no config.json. Restore it.")
        return str(_download(self.name, self.revision))

    def config(self) -> Any:
        try:
            stated = read_json(Path(self.files()) / "config.json")
            # Checkpoints from before there were other kinds, such as BioBERT's, name no kind.
            kind = _transformers().AutoConfig if "model_type" in stated else None
            return (kind or _transformers().BertConfig).from_pretrained(self.files())
        except (OSError, ValueError) as error:
            raise self._unfit("has no config.json that can be read", error) from error

    def tokenizer(self) -> Any:
        config, load = self.config(), _transformers().AutoTokenizer.from_pretrained
        try:
            tokenizer = load(self.files(), config=config)
        except (OSError, ValueError) as error:
            raise self._unfit("has no tokenizer that can be loaded", error) from error
        vocabulary = tokenizer.get_vocab()
        # Given no file, transformers makes a tokenizer of the special pieces alone.
        if len(vocabulary) < config.vocab_size / 2:
            raise LitmineError(
                f"{self.name} has no vocabulary: its tokenizer knows {len(vocabulary)} of the "
                f"model's {config.vocab_size:,} pieces. Add its vocab.txt or tokenizer.json."
            )
        capitalised = sum(piece[:1].isupper() for piece in vocabulary) / len(vocabulary)
        if getattr(tokenizer, "do_lower_case", False) and capitalised > CASED_VOCABULARY_SHARE:
            log.warning("%s has a cased vocabulary but lowercases its input: corrected.", self.name)
            tokenizer = load(self.files(), config=config, do_lower_case=False)
        return tokenizer

    def network(self, architecture: str, purpose: str) -> Any:
        """Load the weights into a class of transformers, unless any would have to be made up."""
        try:
            network, loading = getattr(_transformers(), architecture).from_pretrained(
                self.files(), config=self.config(), dtype="float32", output_loading_info=True
            )
        except (OSError, ValueError, RuntimeError) as error:
            raise self._unfit(f"cannot be loaded for {purpose}", error) from error
        # A bare encoder's pooler feeds no hidden state, and many checkpoints leave it out.
        if missing := sorted(k for k in loading["missing_keys"] if not k.startswith("pooler.")):
            raise LitmineError(
                f"{self.name} lacks weights that {purpose} needs ({', '.join(missing[:3])}). "
                "Choose a checkpoint that holds them."
            )
        return network.eval()

    def _unfit(self, fault: str, error: Exception) -> LitmineError:
        cause = str(error).partition("\n")[0]
        return LitmineError(f"{self.name} {fault} ({cause}). Choose another model.")


def _transformers() -> Any:
    """Imported late, since it takes seconds and naming a model does not need it."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return transformers


def fetch_model(name: str, setting: str, record: Path) -> None:
    """Record where the model `name` lies: a local folder, or a hub id with optional `@revision`."""
    try:
        model = resolve_model(name)
    except LitmineError as error:
        raise LitmineError(f"{error} It is named by `{setting}`.") from error
    model.save(record)


def resolve_model(name: str) -> ModelRecord:
    if Path(name).is_dir():
        model = ModelRecord(name, None, str(Path(name).resolve()))
        model.files()
        return model
    repository, _, revision = name.partition("@")
    folder = _download(repository, revision or None)
    return ModelRecord(repository, folder.name, str(folder))


def _download(repository: str, revision: str | None) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    disable_progress_bars()
    try:
        # One weight format is enough, and a listing would need the network even for a cached model.
        for weights in WEIGHT_FILES:
            folder = Path(
                snapshot_download(
                    repository,
                    revision=revision,
                    allow_patterns=[*SUPPORT_FILES, weights],
                    ignore_patterns=["*/*"],
                )
            )
            if any(fnmatch(path.name, weights) for path in folder.iterdir()):
                return folder
        cause = "it holds no PyTorch weights"
    except Exception as error:  # The hub client's errors share no base class.
        status = getattr(getattr(error, "response", None), "status_code", None)
        cause = f"the hub answered {status}" if status else type(error).__name__
    raise LitmineError(
        f"The model {repository} is not a local folder and is not available from Hugging Face "
        f"({cause}). Check its name and the network, or give a folder that holds the model."
    )
