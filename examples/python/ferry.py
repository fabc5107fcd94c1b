"""gpuferry for any Python array that speaks DLPack.

The first call compiles ferry.cpp, unless FERRY_LIBRARY names a build of it. That takes a C++20
compiler, the CUDA toolkit and a dlpack.h: the system's, PyTorch's or CuPy's.
"""

from __future__ import annotations

import ctypes
import functools
import importlib.util
import math
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
DEFAULT_STREAM = 1  # cudaStreamLegacy, which is also DLPack's number for it.
CUDA, CUDA_MANAGED = 2, 13  # DLPack's device types.


def _toolkit() -> Path:
    nvcc = shutil.which("nvcc")
    beside_nvcc = Path(nvcc).resolve().parents[1] if nvcc else None
    for folder in os.environ.get("CUDA_PATH"), beside_nvcc, "/usr/local/cuda":
        if folder and Path(folder, "include/cuda.h").exists():
            return Path(folder)
    raise RuntimeError("found no CUDA toolkit; set CUDA_PATH")


def _dlpack_header() -> Path:
    """A framework's own copy comes first, since it is likely the newest."""
    folders = []
    for package, inside in ("torch", "include/ATen"), ("cupy", "_core/include"):
        if (spec := importlib.util.find_spec(package)) and spec.origin:
            folders.append(Path(spec.origin).parent / inside)
    for prefix in sys.prefix, "/usr/local", "/usr":
        folders += [Path(prefix, "include/ATen"), Path(prefix, "include/dlpack")]
    for folder in folders:
        for header in folder.rglob("dlpack.h"):
            return header
    raise RuntimeError("found no dlpack.h; install PyTorch, CuPy or libdlpack-dev")


def build() -> Path:
    """Compiles the library if it is missing, or older than its sources."""
    library = ROOT / "build/python/libferry.so"
    source = Path(__file__).with_name("ferry.cpp")
    newest = max(path.stat().st_mtime for path in (source, *(ROOT / "include").rglob("*.hpp")))
    if library.exists() and library.stat().st_mtime > newest:
        return library
    print(f"Compiling {library}", file=sys.stderr)
    library.parent.mkdir(parents=True, exist_ok=True)
    cuda = _toolkit()
    command = [os.environ.get("CXX", "c++"), "-std=c++20", "-O2", "-shared", "-fPIC", "-pthread"]
    command += [f"-I{ROOT}/include", f"-I{cuda}/include", "-include", str(_dlpack_header())]
    command += [str(source), "-o", str(library), f"-L{cuda}/lib64", f"-L{cuda}/lib"]
    # A private copy of the CUDA runtime cannot clash with a framework's.
    command += ["-lcudart_static", "-Wl,--exclude-libs,ALL", "-ldl", "-lrt"]
    subprocess.run(command, check=True)
    return library


@functools.cache
def _library() -> ctypes.PyDLL:
    library = ctypes.PyDLL(os.environ.get("FERRY_LIBRARY") or str(build()))
    capsule, pointer, number, flag = ctypes.py_object, ctypes.c_void_p, ctypes.c_int, ctypes.c_bool
    for function, result, parameters in (
        (library.ferry_has_versions, flag, []),
        (library.ferry_copy, flag, [capsule, capsule, pointer]),
        (library.ferry_path, ctypes.c_char_p, [capsule, capsule, pointer]),
        (library.ferry_synchronize, flag, [pointer]),
        (library.ferry_allocate, pointer, [ctypes.c_size_t, number]),
        (library.ferry_free, None, [pointer]),
        (library.ferry_export, capsule, [pointer, pointer, number, flag]),
    ):
        function.restype, function.argtypes = result, parameters
    return library


def _capsule(tensor: Any, stream: int) -> object:
    """The producer makes the stream wait for its own pending work on the tensor."""
    on_gpu = tensor.__dlpack_device__()[0] in (CUDA, CUDA_MANAGED)
    order = {"stream": stream} if on_gpu else {}
    if _library().ferry_has_versions():
        try:
            return tensor.__dlpack__(max_version=(1, 0), **order)
        except TypeError:  # A producer from before DLPack 1.0.
            pass
    return tensor.__dlpack__(**order)


def copy(dst: Any, src: Any, stream: int = DEFAULT_STREAM) -> None:
    """Copies on a cudaStream_t. Keep pinned and GPU tensors until it has passed the copy."""
    stream = stream or DEFAULT_STREAM
    _library().ferry_copy(_capsule(dst, stream), _capsule(src, stream), stream)


def path(dst: Any, src: Any, stream: int = DEFAULT_STREAM) -> str:
    """The path that `copy` would take."""
    stream = stream or DEFAULT_STREAM
    return _library().ferry_path(_capsule(dst, stream), _capsule(src, stream), stream).decode()


def synchronize(stream: int = DEFAULT_STREAM) -> None:
    _library().ferry_synchronize(stream or DEFAULT_STREAM)


class Buffer:
    """A gpuferry::device_buffer<float>, for any from_dlpack. Synchronize before sharing it."""

    _handle = None

    def __init__(self, *shape: int, device: int = 0) -> None:
        self.shape = shape
        self.device = device
        self._free = _library().ferry_free
        self._handle = _library().ferry_allocate(math.prod(shape), device)

    def __del__(self) -> None:
        if self._handle:
            self._free(self._handle)

    def __dlpack_device__(self) -> tuple[int, int]:
        return CUDA, self.device

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        if copy or dl_device not in (None, self.__dlpack_device__()):
            raise BufferError("a Buffer is only exported as it is")
        shape = (ctypes.c_int64 * len(self.shape))(*self.shape)
        versioned = max_version is not None and max_version[0] >= 1
        return _library().ferry_export(self._handle, shape, len(self.shape), versioned)
