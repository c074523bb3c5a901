"""Finding each named dataset: among the user's files, in `data_dir`, or as a download."""

import csv
import os
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from litmine.errors import LitmineError
from litmine.experiments.setup.settings import Settings, Source

PUBMED_FOLDER = "pubmed-baseline"
PUBMED_FILE_PATTERN = r"pubmed\d+n\d+\.xml\.gz"
# These have no address to download them from.
BY_HAND = {
    "DrugBank": "drugs/drugbank_vocabulary.csv",
    "trial-drugs": "drugs/covid_trial_drugs.tsv",
    "diseases": "discovery/diseases.tsv",
    "repoDB": "discovery/repodb.tsv",
    "acl": "acl/abstracts.jsonl.xz",
    "GLADIS-train": "expansion/gladis_bio_train.jsonl.xz",
    "GLADIS-dev": "expansion/gladis_bio_dev.jsonl.xz",
    "SDU-21": "expansion/sdu21_ai_dev.json.xz",
}
CORD19_RELEASES = (
    "https://ai2-semanticscholar-cord-19.s3-us-west-2.amazonaws.com/historical_releases"
)


@dataclass(frozen=True)
class Location:
    """A dataset's files, which may be yet to download, or the reason why it cannot be had."""

    paths: list[Path] = field(default_factory=list)
    checksum: str | None = None
    problem: str | None = None


class Catalogue:
    def __init__(self, settings: Settings, resources: Path, demo_folder: Path) -> None:
        self._settings = settings
        self.data_dir = settings.data_dir.expanduser()
        self._release = f"cord19-{settings.cord19_release}"
        self._demo = {
            path.stem: demo_folder / f"{path.stem}.xml" for path in resources.glob("demo/*.txt")
        }
        self._demo["wikipedia-sample"] = demo_folder / "wikipedia-sample.jsonl"
        self._demo |= {
            f"SimLex-{part}": demo_folder / f"SimLex-{part}.tsv" for part in ("verbs", "nouns")
        }
        archive = f"cord-19_{settings.cord19_release}.tar.gz"
        self._paths = {self._release: self.data_dir / "cord19-releases" / archive}
        self._sources = {self._release: Source(url=f"{CORD19_RELEASES}/{archive}")}
        with (resources / "sources.tsv").open(encoding="utf-8") as table:
            for row in csv.DictReader(table, delimiter="\t"):
                self._paths[row["name"]] = self.data_dir / row["path"]
                self._sources[row["name"]] = Source(
                    url=row["url"], checksum=row["checksum"] or None, md5_url=row["md5_url"] or None
                )
        for name, source in settings.sources.items():
            if name not in self._sources:
                known = ", ".join(self._sources)
                raise LitmineError(f"Unknown download `sources.{name}`. Choose from: {known}.")
            checksum = source.checksum or self._sources[name].checksum
            self._sources[name] = source.model_copy(update={"checksum": checksum})
        self.pubmed_url = self._sources["pubmed"].url.rstrip("/") + "/"
        self.pubmed_listing = self._choose_pubmed_listing()

    def locate(self, name: str) -> Location:
        if name in self._settings.datasets:
            return self._own(name)
        if name in self._demo:
            return Location([self._demo[name]])
        if name in ("cord19", "pubmed") and (held := _contents(self.data_dir / name)):
            return Location(held)
        if name in BY_HAND:
            path = self.data_dir / BY_HAND[name]
            problem = (
                f"{name} is missing: put it at {path}. docs/configuration.md says what it holds."
            )
            return Location([path]) if path.exists() else Location(problem=problem)
        if name == "pubmed":
            return self._downloadable(name, self._pubmed_paths(self.pubmed_listing), None)
        source = self._release if name == "cord19" else name
        if source not in self._sources:
            known = ", ".join(["cord19", *self._sources, *self._demo, *self._settings.datasets])
            return Location(
                problem=f"Unknown dataset {name}. Give its path under `datasets`, or choose "
                f"from: {known}."
            )
        return self._downloadable(name, [self._paths[source]], self._sources[source].checksum)

    def awaits_pubmed_listing(self, name: str) -> bool:
        return self.locate(name).paths == [self.pubmed_listing]

    def download_arguments(self, target: Path) -> dict[str, str | None]:
        if target.parent == self.pubmed_listing.parent:
            url = self.pubmed_url + target.name
            return {"url": url, "md5_url": f"{url}.md5"}
        [source] = [self._sources[name] for name, path in self._paths.items() if path == target]
        return source.model_dump()

    def missing_downloads(self) -> list[Path]:
        """Files at fixed paths that are yet to be downloaded. PubMed's have to be listed."""
        return [
            path for name, path in self._paths.items() if name != "pubmed" and not path.exists()
        ]

    def biowordvec_absence(self) -> str | None:
        """Why this run leaves BioWordVec out, if it does."""
        choice = self._settings.embeddings.biowordvec
        if choice == "skip":
            return "this run skips BioWordVec"
        path = self._paths["BioWordVec"]
        if "BioWordVec" in self._settings.datasets or path.exists():
            return None
        if choice == "download" and _is_writable(path):
            return None
        return f"data_dir has no {path.relative_to(self.data_dir)}"

    def _own(self, name: str) -> Location:
        paths = []
        for given in self._settings.datasets[name]:
            if not (held := _contents(given.expanduser())):
                return Location(
                    problem=f"{given} is missing or empty. Correct the setting `datasets.{name}`."
                )
            paths += held
        return Location(paths)

    def _choose_pubmed_listing(self) -> Path:
        """PubMed renames its files each year, so an old listing serves only if they are here."""
        folder = self.data_dir / PUBMED_FOLDER
        # An undated `files.txt` sorts after the dated ones by name, but before them by stem.
        for listing in sorted(folder.glob("files*.txt"), key=lambda path: path.stem, reverse=True):
            if all(map(Path.exists, self._pubmed_paths(listing))):
                return listing
        return folder / f"files-{date.today()}.txt"

    def _pubmed_paths(self, listing: Path) -> list[Path]:
        if not listing.exists():
            return [listing]
        names = listing.read_text().split()
        wanted = self._settings.pubmed_files or len(names)
        # Files run from old to new, and the oldest records have few abstracts.
        return [listing.with_name(name) for name in names[-wanted:]]

    def _downloadable(self, name: str, paths: list[Path], checksum: str | None) -> Location:
        for path in paths:
            if not path.exists() and not _is_writable(path):
                return Location(
                    problem=f"{name} is missing: there is no {path}, and data_dir is read-only, so "
                    "it cannot be downloaded. Add the file, or choose a writable `data_dir`."
                )
        return Location(paths, checksum)


def _contents(path: Path) -> list[Path]:
    if path.is_dir():
        return sorted(entry for entry in path.iterdir() if not entry.name.startswith("."))
    return [path] if path.exists() else []


def _is_writable(path: Path) -> bool:
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    # The mode is read too, since root may write anywhere but should respect a read-only folder.
    return os.access(folder, os.W_OK) and bool(folder.stat().st_mode & 0o222)
