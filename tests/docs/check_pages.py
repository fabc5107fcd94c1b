#!/usr/bin/env python3
"""Checks the manual: its links lead somewhere, and its C++ and CUDA code compiles.

A block with a main() is a whole program. Any other is a fragment, which is compiled as the body of a
function, after prelude.hpp and the block's own #include lines. A block under the comment <!-- From PATH -->
must be a part of that file, which has tests of its own.
"""

import argparse
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from textwrap import indent

SKIPPED = 77
PRELUDE = Path(__file__).with_name("prelude.hpp")
ROOT = Path(__file__).resolve().parents[2]
HEADERS = ROOT / "include"
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)
EXCERPT = re.compile(r"^<!-- From (\S+) -->\n```\w*\n(.*?)^```$", re.M | re.S)
INCLUDE = re.compile(r"^#include (<[^>]+>).*$", re.M)
KERNEL = re.compile(r"^__global__.*?^}$", re.M | re.S)


@dataclass(frozen=True)
class Block:
    page: Path
    line: int
    code: str

    @property
    def is_program(self) -> bool:
        return "int main(" in self.code

    @property
    def headers(self) -> list[str]:
        return INCLUDE.findall(self.code)

    def as_function(self, name: str) -> str:
        kernels = "\n".join(KERNEL.findall(self.code))
        body = KERNEL.sub(lambda kernel: "\n" * kernel[0].count("\n"), INCLUDE.sub("", self.code))
        includes = "".join(f"#include {header}\n" for header in self.headers)
        place = f'#line {self.line} "{self.page}"'
        return f"{includes}namespace {name} {{\n{kernels}\nvoid run() {{\n{place}\n{body}}}\n}}\n"


def blocks(page: Path, language: str) -> Iterator[Block]:
    text = EXCERPT.sub(lambda excerpt: "\n" * excerpt[0].count("\n"), page.read_text())
    for fence in FENCE.finditer(text):
        if fence[1] == language:
            yield Block(page, text.count("\n", 0, fence.start(2)) + 1, fence[2])


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)$", FENCE.sub("", page.read_text()), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def dead_links(page: Path) -> Iterator[str]:
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", FENCE.sub("", page.read_text())):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"{page}: the link to {link} leads nowhere"


def stale_excerpts(page: Path) -> Iterator[str]:
    for name, code in EXCERPT.findall(page.read_text()):
        whole = "\n" + (ROOT / name).read_text()
        if not any(f"\n{indent(code, ' ' * depth)}" in whole for depth in range(17)):
            yield f"{page}: the block that starts with {code.splitlines()[0]!r} is not in {name}"


def compiles(command: Sequence[str], source: str, path: Path, quiet: bool = False) -> bool:
    path.write_text(source)
    return subprocess.run([*command, str(path)], capture_output=quiet, check=False).returncode == 0


def check_code(pages: Sequence[Path], language: str, command: Sequence[str], work: Path) -> int:
    found = [block for page in pages for block in blocks(page, language)]
    if not found:
        sys.exit(f"the pages have no {language} code")
    work.mkdir(parents=True, exist_ok=True)
    source = work / f"manual.{'cu' if language == 'cuda' else 'cpp'}"

    def can_be_had(block: Block) -> bool:
        includes = "".join(f"#include {header}\n" for header in block.headers)
        # Only another library's header may be missing. A wrong name of ours must fail.
        ours = [header.strip("<>") for header in block.headers if header.startswith("<gpuferry/")]
        if not all((HEADERS / header).exists() for header in ours):
            return True
        return not includes or compiles([*command, "-E"], includes, source, quiet=True)

    usable = [block for block in found if block.is_program or can_be_had(block)]
    fragments = [block for block in usable if not block.is_program]
    units = [block.code for block in usable if block.is_program]
    units.append(
        f'#include "{PRELUDE}"\n'
        + "".join(block.as_function(f"block_{i}") for i, block in enumerate(fragments))
    )
    if not all([compiles(command, unit, source) for unit in units]):
        return 1
    for block in found:
        if block not in usable:
            print(f"skipped {block.page}:{block.line}, for lack of one of {block.headers}")
    print(f"{len(usable)} of {len(found)} blocks compiled")
    return 0 if len(usable) == len(found) else SKIPPED


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=("links", "cpp", "cuda"))
    parser.add_argument("--work", type=Path, default=Path.cwd(), help="a folder for the sources")
    parser.add_argument("--pages", type=Path, nargs="+", required=True)
    parser.add_argument("--compiler", nargs=argparse.REMAINDER, help="the command, less the source")
    given = parser.parse_args()
    if given.check != "links":
        return check_code(given.pages, given.check, given.compiler, given.work)
    faults = [fault for page in given.pages for fault in dead_links(page)]
    faults += [fault for page in given.pages for fault in stale_excerpts(page)]
    print("\n".join(faults))
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
