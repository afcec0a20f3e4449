# shellcheck shell=bash
# Sourced by every script: finds Python 3.14 and builds the virtual environments.
# Progress goes to standard error, because replay's standard output is data.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export OWN_WORDS_CACHE=${OWN_WORDS_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/own_words}
export PYTHONPATH=$ROOT

is_suitable_python() {
    "$1" -c 'import sys; sys.exit(not (3, 14, 2) <= sys.version_info < (3, 15))' 2>/dev/null
}

find_python() {
    local prefix=$OWN_WORDS_CACHE/python candidate
    for candidate in python3.14 python3 "$prefix/bin/python"; do
        if is_suitable_python "$candidate"; then
            command -v "$candidate"
            return
        fi
    done
    if command -v uv >/dev/null && uv python install --no-bin '>=3.14.2,<3.15' >&2; then
        uv python find '>=3.14.2,<3.15'
        return
    fi
    for candidate in micromamba conda; do
        if command -v "$candidate" >/dev/null &&
            "$candidate" create -q -y -p "$prefix" -c conda-forge 'python>=3.14.2,<3.15' >&2; then
            echo "$prefix/bin/python"
            return
        fi
    done
    echo "Python 3.14.2 or later is needed. Install it, or uv, micromamba or conda, and run this again." >&2
    return 1
}

# need_programs NAME... installs those that are missing, where there is apt.
need_programs() {
    local missing=() as_root=() name
    for name in "$@"; do
        command -v "$name" >/dev/null || missing+=("$name")
    done
    [[ ${#missing[@]} -gt 0 ]] || return 0
    [[ $EUID == 0 ]] || as_root=(sudo)
    if command -v apt-get >/dev/null; then
        echo "Installing ${missing[*]} with apt-get" >&2
        "${as_root[@]}" apt-get update -qq >&2 &&
            "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
                apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2 &&
            return
    fi
    echo "Install ${missing[*]}, and run this again." >&2
    return 1
}

# use_environment NAME PINS [EXTRAS...] puts that environment first on PATH.
# PINS installs Home Assistant; EXTRAS then install under its own constraints.
use_environment() {
    local name=$1 pins=$2 python wanted file
    shift 2
    local venv=$OWN_WORDS_CACHE/environments/$name
    wanted=$(cat "$pins" "$@" | cksum)
    if [[ ! -f $venv/installed || $(<"$venv/installed") != "$wanted" ]]; then
        echo "Installing the $name environment in $venv" >&2
        # Two of Home Assistant's audio packages are compiled.
        need_programs g++
        if [[ ! -x $venv/bin/uv ]]; then
            python=$(find_python)
            "$python" -m venv "$venv" >&2
            "$venv/bin/python" -m pip install -q uv >&2
        fi
        local install=("$venv/bin/uv" pip install -q --system-certs --compile-bytecode --python "$venv/bin/python")
        "${install[@]}" -r "$pins" >&2
        for file in "$@"; do
            "${install[@]}" -r "$file" -c "$venv"/lib/python3.14/site-packages/homeassistant/package_constraints.txt >&2
        done
        echo "$wanted" >"$venv/installed"
    fi
    export PATH=$venv/bin:$PATH
}

use_test_environment() {
    use_environment test "$ROOT/requirements_test.txt" "$ROOT/scripts/requirements/runtime.txt"
}

use_measuring_environment() {
    use_environment measure "$ROOT"/scripts/requirements/{frontend,demo,runtime,measure}.txt
}

use_demo_environment() {
    # Home Assistant runs ffmpeg.
    need_programs ffmpeg
    use_environment demo "$ROOT"/scripts/requirements/{frontend,demo,runtime}.txt
}
