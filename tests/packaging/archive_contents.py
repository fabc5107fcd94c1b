"""The source archive and the sdist hold the project's files, with their modes, and no litter."""

import os
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD_SDIST = "import sys, scikit_build_core.build as b; print(b.build_sdist(sys.argv[1]))"
LITTER = (
    ".cache/clangd/index",
    ".env",
    ".git/HEAD",
    ".mypy_cache/data",
    ".probe/notes",
    "CMakeUserPresets.json",
    "build-debug/CMakeCache.txt",
    "build/release/CMakeCache.txt",
    "dist/gpuferry.whl",
    "examples/build/CMakeCache.txt",
    "gpuferry-0.0.0-source.tar.gz",
    "python/gpuferry/__pycache__/mpi.pyc",
    "tests/python/.pytest_cache/README.md",
    "venv/pyvenv.cfg",
)

Files = set[tuple[str, bool]]  # Each path, and whether it is executable.


def output(folder: Path, *command: str | Path) -> str:
    return subprocess.check_output(command, cwd=folder, text=True).rstrip("\n")


def source_archive(source: Path, folder: Path) -> Path:
    return Path(output(source, source / "run", "archive", folder))


def sdist(source: Path, folder: Path) -> Path:
    return folder / output(source, sys.executable, "-B", "-c", BUILD_SDIST, folder).split()[-1]


def contents(archive: Path) -> Files:
    with tarfile.open(archive) as members:
        return {(each.name.partition("/")[2], bool(each.mode & 0o100)) for each in members}


def tracked(checkout: Path) -> Files:
    paths = (checkout / name for name in output(checkout, "git", "ls-files", "-z").split("\0"))
    files = filter(Path.is_file, paths)
    return {(str(path.relative_to(checkout)), os.access(path, os.X_OK)) for path in files}


def expect_none(files: Files, problem: str) -> None:
    if files:
        sys.exit(f"{problem}: {sorted(files)}")


def main(work: Path) -> None:
    first = source_archive(SOURCE, work / "first")
    wanted = contents(first)
    if (SOURCE / ".git").exists():
        expect_none(tracked(SOURCE) - wanted, "the source archive lacks tracked files")

    output(work, "tar", "--extract", "--file", first)
    (unpacked,) = work.glob("gpuferry-*")
    for name in LITTER:
        (unpacked / name).parent.mkdir(parents=True, exist_ok=True)
        (unpacked / name).touch()

    metadata = {("PKG-INFO", False)}
    for make in (source_archive, sdist):
        found = contents(make(unpacked, work / make.__name__))
        expect_none(wanted - found, f"the {make.__name__} lacks files")
        expect_none(found - wanted - metadata, f"the {make.__name__} holds litter")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
