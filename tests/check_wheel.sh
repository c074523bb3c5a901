#!/usr/bin/env bash
# Build the wheel and use it outside the checkout. The argument is the Python to install it for.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"${1:-python3}" -m venv base
base/bin/pip wheel --quiet --no-deps "$root"
base/bin/pip install --quiet --constraint "$root/envs/constraints.txt" litmine-*.whl

# The base install finds abbreviations, asks a mined folder, and says what the workflow needs.
echo "Mean heart rate (HR) fell." | base/bin/litmine abbreviations - | grep "HR.heart rate"
stored=$root/tests/releases/18fd538
base/bin/litmine rank "$stored/mined" insulin --top 5 | diff - "$stored/ranking.tsv"
base/bin/litmine evaluate "$stored/mined" "$stored/pairs.tsv" | diff - "$stored/evaluation.tsv"
if base/bin/python -c 'import torch' 2> /dev/null; then exit 1; fi
if base/bin/litmine run 2> message; then exit 1; fi
grep 'needs the `workflow` extra' message

# With the checkout's libraries, the wheel's own copy of the workflow plans the demo.
"$root/.venv/bin/pip" install --quiet --no-deps --target package litmine-*.whl
PYTHONPATH=$scratch/package "$root/.venv/bin/litmine" run --dry-run > plan 2>&1
grep -m 1 "$scratch/package/litmine/_workflow/resources" plan > /dev/null
grep -m 1 "output: results/demo/report.html" plan
