#!/bin/sh
# For `make lint`: ruff on all the Python, and mypy on the samples. Debian 12 has no ruff,
# so one that is not on the PATH comes from conda-forge.
set -eu
build=${BUILD:-build}
PATH=$PATH:$PWD/$build/ruff/bin

if ! command -v ruff >/dev/null; then
    command -v micromamba >/dev/null || {
        echo 'This needs ruff, or micromamba to install it; neither is on the PATH.' >&2
        exit 1
    }
    micromamba create -y -q -p "$PWD/$build/ruff" --override-channels -c conda-forge ruff
fi
ruff check -q clients/*/*.py tests/*/*.py
ruff format -q --diff clients/*/*.py tests/*/*.py
mypy --strict --no-error-summary --cache-dir "$build/mypy-cache" clients/*/*.py
