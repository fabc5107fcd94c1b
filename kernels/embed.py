#!/usr/bin/env python3
"""Compiles the copy kernels to PTX and embeds it in a header, or checks that the header is current.

Clang compiles them because it can write PTX old enough for every GPU that CUDA 12.0 supports,
which a recent nvcc cannot. The check compares digests, so it needs no compiler.
"""

import argparse
import hashlib
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HEADER = ROOT / "include/gpuferry/detail/cuda/kernel_ptx.hpp"
ENTRY_POINTS = ROOT / "kernels/copy_kernels.cu"
SOURCES = [
    ENTRY_POINTS,
    ROOT / "kernels/copy_logic.hpp",
    ROOT / "include/gpuferry/detail/cuda/kernel_arguments.hpp",
]
NEWEST_PTX_OF_CUDA_12_0 = (8, 0)

TEMPLATE = """\
#pragma once

// Generated from kernels/ by `./run kernels`. Do not edit.
// Digest of the sources and of this PTX: {digest}

namespace gpuferry::detail::kernel {{

inline constexpr const char* ptx = R"ptx({ptx})ptx";

}}  // namespace gpuferry::detail::kernel
"""


def header_for(ptx: str) -> str:
    text = "".join(source.read_text() for source in SOURCES) + ptx
    return TEMPLATE.format(digest=hashlib.sha256(text.encode()).hexdigest()[:32], ptx=ptx)


def compile_ptx(clang: str) -> str:
    # With no toolkit in sight, Clang chooses the oldest PTX version that it can.
    command = [clang, "-x", "cuda", "-std=c++17", "-O3", "-S", "-o", "-", "--cuda-device-only"]
    command += ["--cuda-gpu-arch=sm_50", "-nocudainc", "-nocudalib", "--cuda-path=/nonexistent"]
    command += ["-Wall", "-Wextra", "-Werror", f"-I{ROOT / 'include'}", str(ENTRY_POINTS)]
    listing = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    lines = (" ".join(line.split("//")[0].split()) for line in listing.splitlines())
    ptx = "\n" + "".join(f"{line}\n" for line in lines if line)

    version = re.search(r"^\.version (\d+)\.(\d+)", ptx, re.MULTILINE)
    if not version or (int(version[1]), int(version[2])) > NEWEST_PTX_OF_CUDA_12_0:
        sys.exit(f"{clang} wrote PTX that a CUDA 12.0 driver would refuse")
    if ".local" in ptx:
        sys.exit(f"{clang} copied the kernels' arguments to local memory, which is slow")
    return ptx


def is_current() -> bool:
    text = HEADER.read_text()
    embedded = re.search(r'R"ptx\((.*)\)ptx"', text, re.DOTALL)
    return embedded is not None and text == header_for(embedded[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail if the header is stale")
    parser.add_argument("--clang", default="clang++", help="the compiler to use")
    arguments = parser.parse_args()
    if not arguments.check:
        HEADER.write_text(header_for(compile_ptx(arguments.clang)))
    elif not is_current():
        sys.exit(f"{HEADER.name} does not match the kernels' sources: run ./run kernels")


if __name__ == "__main__":
    main()
