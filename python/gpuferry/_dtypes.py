"""Element types, by the names that NumPy, ml_dtypes and PyTorch agree on."""

import functools
import importlib
import sys
from typing import Any

_FLOAT8 = ("e3m4", "e4m3", "e4m3b11fnuz", "e4m3fn", "e4m3fnuz", "e5m2", "e5m2fnuz", "e8m0fnu")

DLPACK_TYPES: dict[str, tuple[int, int]] = {
    **{f"int{bits}": (0, bits) for bits in (8, 16, 32, 64)},
    **{f"uint{bits}": (1, bits) for bits in (8, 16, 32, 64)},
    **{f"float{bits}": (2, bits) for bits in (16, 32, 64)},
    "bfloat16": (4, 16),
    **{f"complex{bits}": (5, bits) for bits in (32, 64, 128)},
    "bool": (6, 8),
    **{f"float8_{form}": (7 + nth, 8) for nth, form in enumerate(_FLOAT8)},
}
"""The code and the bits of each."""

_DLPACK_NAMES = {dlpack: name for name, dlpack in DLPACK_TYPES.items()}
_KINDS = {"i": "int", "u": "uint", "f": "float", "c": "complex"}
_FORMATS = {"bhilqn": "i", "BHILQNc": "u", "efd": "f", "?": "b"}
_SWAPPED = ">" if sys.byteorder == "little" else "<"


def name_of_dlpack(code: int, bits: int, lanes: int) -> str:
    if bits * lanes % 8:
        raise TypeError(f"its elements have {bits * lanes} bits, which are not whole bytes")
    scalar = _DLPACK_NAMES.get((code, bits), f"DLPack type {code} of {bits} bits")
    return scalar if lanes == 1 else f"{scalar}x{lanes}"


@functools.cache
def name_of_typestr(typestr: str) -> str:
    """For a type such as "<f4", as the array interfaces give it."""
    order, kind, size = typestr[0], typestr[1], typestr[2:]
    if kind == "b":
        return "bool"
    if kind not in _KINDS or (order == _SWAPPED and size != "1"):
        return typestr
    return f"{_KINDS[kind]}{8 * int(size)}"


@functools.cache
def name_of_format(code: str, itemsize: int) -> str:
    """For a format of the struct module."""
    bare = code.lstrip("@=<>!")
    if bare == "O":
        raise TypeError("it holds Python objects")
    kinds = [kind for letters, kind in _FORMATS.items() if len(bare) == 1 and bare in letters]
    kind = "c" if bare in ("Zf", "Zd") else next(iter(kinds), None)
    order = code[0].replace("!", ">") if code[0] in "<>!" else "="
    return name_of_typestr(f"{order}{kind}{itemsize}") if kind else code


@functools.cache
def name_of_numpy(dtype: Any) -> str:
    if dtype.hasobject:
        raise TypeError("it holds Python objects")
    return str(dtype)


def numpy_dtype(dtype: Any) -> Any:
    """Takes what numpy.dtype does, and the names that only ml_dtypes knows."""
    if isinstance(dtype, str) and dtype.startswith(("bfloat", "float8")):
        dtype = getattr(importlib.import_module("ml_dtypes"), dtype)
    return importlib.import_module("numpy").dtype(dtype)
