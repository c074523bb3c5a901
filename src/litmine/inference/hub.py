"""Resolving a model's name to files on disk, without importing torch."""

from dataclasses import asdict, dataclass
from fnmatch import fnmatch
from pathlib import Path

from litmine.errors import LitmineError
from litmine.files.atomic import read_json, write_json

SUPPORT_FILES = ("*.json", "*.txt", "*.model")
WEIGHT_FILES = ("*.safetensors", "pytorch_model*.bin")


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
