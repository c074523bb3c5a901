import re

import tiny

LEVELS = {
    "errors": 0,
    "files": 1,
    "compiling": 0,
    "encoders": 2,
    "stats": 2,
    "study": 2,
    "corpus": 3,
    "vectors": 4,
    "abbreviations": 4,
    "mining": 5,
    "report": 6,
    "cli": 7,
}


def test_imports_go_one_way():
    for package, level in LEVELS.items():
        for path in (tiny.ROOT / "src/litmine" / package).rglob("*.py"):
            source = path.read_text()
            for other in re.findall(r"(?:from|import) litmine\.(\w+)", source):
                assert other == package or LEVELS[other] < level, f"{path} imports {other}"
            assert not re.search(r"(?:from|import) snakemake", source), path
