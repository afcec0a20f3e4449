"""The command line of scripts/package."""

import argparse
import shutil
import sys
from functools import partial

from ..demo.client import MissError
from ..model import model_folder
from .archive import ROOT, build, manifest
from .installs import check_install, install_as_hacs
from .requirements import check_musl_wheels

_ZIP = ROOT / "dist/own_words.zip"


def _check() -> None:
    for processor in ("aarch64", "x86_64"):
        count = check_musl_wheels(processor)
        print(f"All {count} packages that it needs have musl wheels for {processor}.")
    print("\n== The zip, with the model downloaded by set-up, through the entities")
    check_install(partial(shutil.unpack_archive, _ZIP), None, via_wyoming=False)
    print("\n== The last commit as HACS lays it out, through Wyoming")
    check_install(install_as_hacs, model_folder(), via_wyoming=True)
    print("\nBoth installations work.")


def main() -> None:
    """Build the zip, and check it if asked."""
    parser = argparse.ArgumentParser(
        prog="scripts/package", description="Build the release zip."
    )
    parser.add_argument(
        "--check",
        action="store_true",
        help="install it, and a clone, into clean instances and run the main job",
    )
    options = parser.parse_args()
    build(_ZIP)
    print(f"Built {_ZIP.relative_to(ROOT)}, version {manifest()['version']}.")
    if options.check:
        try:
            _check()
        except MissError as error:
            sys.exit(f"\nFAILED: {error}")


if __name__ == "__main__":
    main()
