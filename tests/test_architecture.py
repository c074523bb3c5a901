import builtins
import inspect
import re
import symtable
from collections import Counter
from unittest.mock import MagicMock

import pytest
from snakemake import api, parser
from snakemake.sourcecache import LocalSourceFile

import tiny

PACKAGE = tiny.ROOT / "src/litmine"
# A package may import only from the levels before its own.
PRODUCT = ["errors compiling", "files", "encoders stats", "corpus", "vectors abbreviations"]
PRODUCT += ["mining", "views", "cli", "experiments"]
EXPERIMENTS = ["setup", "embeddings abbreviations", "comparison finder mining", "report"]
RULE_FILES = sorted((tiny.ROOT / "workflow").rglob("*.smk"))


@pytest.mark.parametrize(
    ("package", "order"), [("litmine", PRODUCT), ("litmine.experiments", EXPERIMENTS)]
)
def test_imports_go_one_way(package, order):
    levels = {name: level for level, names in enumerate(order) for name in names.split()}
    folder = PACKAGE.parent / package.replace(".", "/")
    for path in set(folder.rglob("*.py")) - {folder / "__init__.py"}:
        own = path.relative_to(folder).parts[0].removesuffix(".py")
        for other in re.findall(rf"(?:from|import) {package}\.(\w+)", path.read_text()):
            assert other == own or levels[other] < levels[own], f"{path} imports {other}"


def product_modules():
    return [path for path in PACKAGE.rglob("*.py") if PACKAGE / "experiments" not in path.parents]


def test_the_product_imports_neither_the_experiments_nor_snakemake():
    for path in product_modules():
        assert not re.search(r"(from|import) .*\b(experiments|snakemake)\b", path.read_text()), path


def test_no_two_product_modules_share_a_name():
    names = Counter(path.stem for path in product_modules() if path.stem != "__init__")
    assert max(names.values()) == 1, names.most_common(1)


def global_names(table):
    yield from (each for each in table.get_symbols() if each.is_global())
    for child in table.get_children():
        yield from global_names(child)


@pytest.mark.parametrize("path", RULE_FILES, ids=lambda path: path.stem)
def test_a_rule_file_defines_or_imports_every_name_that_it_uses(path):
    workflow = MagicMock()
    workflow.sourcecache.open.return_value = path.open()
    with workflow.sourcecache.open.return_value:
        code = parser.parse(LocalSourceFile(str(path)), workflow, {})[0]
    names = list(global_names(symtable.symtable(code, str(path), "exec")))
    known = {each.get_name() for each in names if each.is_assigned() or each.is_imported()}
    known |= {
        *dir(builtins),
        *dir(inspect.getmodule(api.Workflow)),
        "workflow",
        "config",
        "rules",
        "checkpoints",
    }
    assert not {each.get_name() for each in names} - known
