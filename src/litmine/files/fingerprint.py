"""A digest of the code behind a module, so that results can be redone when that code changes."""

import ast
import hashlib
from functools import cache
from pathlib import Path

PACKAGE_ROOT = Path(__file__).parents[1]


def code_fingerprint(module: str, root: Path = PACKAGE_ROOT) -> str:
    """Digest `module` and all that it imports from its package, less comments and docstrings."""
    digests: dict[str, bytes] = {}
    pending = [module]
    while pending:
        name = pending.pop()
        path = root.parent.joinpath(*name.split(".")).with_suffix(".py")
        if name not in digests and name.startswith(f"{root.name}.") and path.is_file():
            digests[name], imports = _digest_and_imports(path, path.stat().st_mtime_ns)
            pending.extend(imports)
    if not digests:
        raise ModuleNotFoundError(module)
    return hashlib.sha256(b"".join(digests[name] for name in sorted(digests))).hexdigest()[:16]


@cache
def _digest_and_imports(path: Path, _modified: int) -> tuple[bytes, list[str]]:
    tree = ast.parse(path.read_bytes())
    imports: list[str] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            imports += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(
            node
        ):
            del node.body[0]
    return hashlib.sha256(ast.dump(tree).encode()).digest(), imports
