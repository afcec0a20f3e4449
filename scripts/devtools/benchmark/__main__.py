"""scripts/benchmark FOLDER [--only PART] [--check]."""

import argparse
import sys
from importlib import import_module
from pathlib import Path

from threadpoolctl import threadpool_limits

from .bench import Bench
from .report import Table, write_tables

PARTS = (
    "phrases",
    "strangers",
    "conditions",
    "long_commands",
    "words",
    "drift",
    "household",
    "names",
    "wake",
    "speed",
    "latency",
    "load",
    "panel",
)
"""Each is a module here with a function run(bench) that returns its tables."""


def main() -> int:
    """Run the chosen parts, and write their tables into the docs."""
    parser = argparse.ArgumentParser("scripts/benchmark", description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder of recorded speech")
    parser.add_argument(
        "--only", choices=PARTS, action="append", help="run this part alone"
    )
    parser.add_argument(
        "--check", action="store_true", help="fail if a target is missed"
    )
    arguments = parser.parse_args()
    if not (arguments.folder / "arabic_commands/manifest.csv").is_file():
        parser.error(f"{arguments.folder} has no arabic_commands/manifest.csv")
    bench, misses = Bench(arguments.folder.resolve()), []
    for part in arguments.only or PARTS:
        module = import_module(f".{part}", __package__)
        threadpool_limits(1)
        tables: list[Table] = module.run(bench)
        write_tables(part, tables)
        print(f"\n## {part}", *tables, sep="\n\n", flush=True)
        misses += [miss for table in tables for miss in table.misses]
    for miss in misses:
        print(f"Missed: {miss}")
    return int(arguments.check and bool(misses))


if __name__ == "__main__":
    sys.exit(main())
