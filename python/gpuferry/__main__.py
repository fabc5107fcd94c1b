"""Prints the GPUs of this machine and the links between them."""

import argparse
import json
import sys

from . import Error, __version__, topology


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m gpuferry", description=__doc__)
    parser.add_argument("--json", action="store_true", help="print JSON in place of a table")
    parser.add_argument("--version", action="version", version=f"gpuferry {__version__}")
    as_json = parser.parse_args().json
    try:
        found = topology()
    except Error as error:
        sys.exit(str(error))
    print(json.dumps(found, indent=2) if as_json else str(found).rstrip())


if __name__ == "__main__":
    main()
