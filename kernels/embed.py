#!/usr/bin/env python3
"""Compiles the kernels to PTX and embeds it in headers, or checks that the headers are current.

Clang compiles them because it can write PTX old enough for every GPU that CUDA 12.0 supports,
which a recent nvcc cannot. The check compares digests, so it needs no compiler.
"""

import argparse
import hashlib
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
KERNELS = ROOT / "kernels"
DETAIL = ROOT / "include/gpuferry/detail"
NEWEST_PTX_OF_CUDA_12_0 = (8, 0)

TEMPLATE = """\
#pragma once

#include <gpuferry/version.hpp>

// Generated from kernels/ by `./run kernels`. Do not edit.
// Digest of the sources and of this PTX: {digest}

namespace GPUFERRY_NAMESPACE::detail::kernel {{

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Woverlength-strings"
inline constexpr const char* {variable} = R"ptx({ptx})ptx";
#pragma GCC diagnostic pop

}}  // namespace GPUFERRY_NAMESPACE::detail::kernel
"""


@dataclass(frozen=True)
class Module:
    entry_points: Path
    header: Path
    variable: str
    options: tuple[str, ...] = ()


MODULES = [
    Module(KERNELS / "copy_kernels.cu", DETAIL / "cuda/copy_ptx.hpp", "copy_ptx"),
    Module(KERNELS / "reduce_kernel.cu", DETAIL / "mpi/reduce_ptx.hpp", "reduce_ptx"),
    Module(
        KERNELS / "codec_kernels.cu",
        DETAIL / "cuda/codec_ptx.hpp",
        "codec_ptx",
        ("-Xclang", "-target-feature", "-Xclang", "+ptx60"),  # For a warp's shuffles.
    ),
]


def text_with_includes(source: Path) -> str:
    """A file's text, followed by that of the project's files that it includes."""
    text = source.read_text()
    included = [KERNELS / name for name in re.findall(r'#include "(.+)"', text)]
    included += [DETAIL / name for name in re.findall(r"#include <gpuferry/detail/(.+)>", text)]
    return text + "".join(map(text_with_includes, included))


def header_for(module: Module, ptx: str) -> str:
    digest = hashlib.sha256((text_with_includes(module.entry_points) + ptx).encode()).hexdigest()
    return TEMPLATE.format(digest=digest[:32], variable=module.variable, ptx=ptx)


def compile_ptx(module: Module, clang: str) -> str:
    # With no toolkit in sight, Clang chooses the oldest PTX version that it can.
    command = [clang, "-x", "cuda", "-std=c++20", "-O3", "-S", "-o", "-", "--cuda-device-only"]
    command += ["--cuda-gpu-arch=sm_50", "-nocudainc", "-nocudalib", "--cuda-path=/nonexistent"]
    command += ["-Wall", "-Wextra", "-Werror", f"-I{ROOT / 'include'}", str(module.entry_points)]
    command += module.options
    listing = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    lines = (" ".join(line.split("//")[0].split()) for line in listing.splitlines())
    ptx = "\n" + "".join(f"{line}\n" for line in lines if line)

    version = re.search(r"^\.version (\d+)\.(\d+)", ptx, re.MULTILINE)
    if not version or (int(version[1]), int(version[2])) > NEWEST_PTX_OF_CUDA_12_0:
        sys.exit(f"{clang} wrote PTX that a CUDA 12.0 driver would refuse")
    if ".local" in ptx:
        sys.exit(f"{clang} copied the kernels' arguments to local memory, which is slow")
    return ptx


def is_current(module: Module) -> bool:
    text = module.header.read_text()
    embedded = re.search(r'R"ptx\((.*)\)ptx"', text, re.DOTALL)
    return embedded is not None and text == header_for(module, embedded[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail if a header is stale")
    parser.add_argument("--clang", default="clang++", help="the compiler to use")
    arguments = parser.parse_args()
    for module in MODULES:
        if not arguments.check:
            module.header.write_text(header_for(module, compile_ptx(module, arguments.clang)))
        elif not is_current(module):
            stale = module.header.relative_to(ROOT)
            sys.exit(f"{stale} does not match the kernels' sources: run ./run kernels")


if __name__ == "__main__":
    main()
