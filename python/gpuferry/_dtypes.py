"""Element types. Two are equal if their names are, on which NumPy, ml_dtypes and PyTorch agree."""

import functools
import importlib
import re
import sys
from typing import Any, NamedTuple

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

_named: dict[str, Any] = {}
"""The NumPy dtype of each name that was made from one. It keeps the names alive too."""


class NumpyType(NamedTuple):
    """The extension module reads the fields by position."""

    name: str
    has_objects: bool
    is_text: bool
    has_gaps: bool


def _layout(dtype: Any) -> object:
    """All that a dtype says of its bytes."""
    if dtype.subdtype:
        return _layout(dtype.base), dtype.shape
    if dtype.names is None:
        return str(dtype)
    fields = [(name, _layout(dtype[name]), dtype.fields[name][1]) for name in dtype.names]
    return fields, dtype.itemsize


def _has_gaps(dtype: Any) -> bool:
    parts = [dtype.base[name] for name in dtype.base.names or ()]
    filled = sum(part.itemsize for part in parts) >= dtype.base.itemsize
    return bool(parts) and (not filled or any(map(_has_gaps, parts)))


class _NumpyTypes(dict[Any, NumpyType]):
    def __missing__(self, dtype: Any) -> NumpyType:
        name = sys.intern(str(_layout(dtype)))
        _named.setdefault(name, dtype)
        self[dtype] = NumpyType(name, dtype.hasobject, dtype.kind in "SUT", _has_gaps(dtype))
        return self[dtype]


NUMPY_TYPES = _NumpyTypes()


def hides_fields(array: Any) -> bool:
    """Whether the gaps in an array's records are other fields of the array that it is a view of."""
    viewed = getattr(array.base, "dtype", array.dtype)
    is_padding = viewed.names is None and array.dtype.isalignedstruct
    return bool(viewed != array.dtype and not is_padding)


@functools.cache
def name_of_dlpack(code: int, bits: int, lanes: int) -> str:
    if bits * lanes % 8:
        raise TypeError(f"its elements have {bits * lanes} bits, which are not whole bytes")
    scalar = _DLPACK_NAMES.get((code, bits), f"DLPack type {code} of {bits} bits")
    return sys.intern(scalar if lanes == 1 else f"{scalar}x{lanes}")


@functools.cache
def _name_of_number(typestr: str) -> str | None:
    order, kind, size = typestr[0], typestr[1], typestr[2:]
    if kind == "b":
        return "bool"
    if kind not in _KINDS or (order == _SWAPPED and size != "1"):
        return None
    return sys.intern(f"{_KINDS[kind]}{8 * int(size)}")


def name_and_size(typestr: str, descr: Any = None, dtype: Any = None) -> tuple[str, int]:
    """For a type as the array interfaces give it, such as "<f4", and the array's own `dtype`."""
    if name := _name_of_number(typestr):
        return name, int(typestr[2:])
    numpy = importlib.import_module("numpy")
    if not isinstance(dtype, numpy.dtype):
        has_fields = typestr[1] == "V" and descr and any(field[0] for field in descr)
        dtype = numpy.lib.format.descr_to_dtype(descr if has_fields else typestr)
    if dtype.hasobject:
        raise TypeError("it holds Python objects")
    return NUMPY_TYPES[dtype].name, dtype.itemsize


def name_of_buffer(view: memoryview) -> str:
    code = view.format
    if "O" in re.sub(":[^:]*:", "", code):  # Colons enclose the names of fields.
        raise TypeError("it holds Python objects")
    bare = code.lstrip("@=<>!")
    kinds = [kind for letters, kind in _FORMATS.items() if len(bare) == 1 and bare in letters]
    if kind := "c" if bare in ("Zf", "Zd") else next(iter(kinds), None):
        order = code[0].replace("!", ">") if code[0] in "<>!" else "="
        return name_and_size(f"{order}{kind}{view.itemsize}")[0]
    return NUMPY_TYPES[importlib.import_module("numpy").asarray(view.obj).dtype].name


def name_of(dtype: Any) -> str:
    """For any framework's dtype, or a name."""
    if type(dtype).__module__ == "torch" or (isinstance(dtype, str) and dtype in DLPACK_TYPES):
        return str(dtype).removeprefix("torch.")
    return NUMPY_TYPES[numpy_dtype(dtype)].name


def is_floating(name: str) -> bool:
    return name.startswith(("float", "bfloat", "complex", f"{_SWAPPED}f", f"{_SWAPPED}c"))


def numpy_dtype(dtype: Any) -> Any:
    """Takes what numpy.dtype does, and the names that this module gives."""
    if isinstance(dtype, str) and dtype in _named:
        return _named[dtype]
    if isinstance(dtype, str) and dtype.startswith(("bfloat", "float8")):
        dtype = getattr(importlib.import_module("ml_dtypes"), dtype)
    return importlib.import_module("numpy").dtype(dtype)
