"""The keywords that every copying call takes."""

import sys
from typing import Any, Literal, get_args

Pageable = Literal["blocking", "async", "snapshot"]
Path = Literal["automatic", "local", "peer", "uva", "host_staged", "relay", "multipath"]
Priority = Literal["background", "normal", "urgent"]
Compression = Literal["none", "lossless"]

Options = tuple[Any, bool, Pageable, Path, Priority]
"""`stream`, `non_blocking`, `pageable`, `path` and `priority`. A plain tuple is made quickest."""

_CHOICES = {
    "pageable": get_args(Pageable),
    "path": get_args(Path),
    "priority": get_args(Priority),
    "compression": get_args(Compression),
}


def number_of(name: str, value: object) -> int:
    """The value of the C++ enumerator."""
    word, choices = str(value).strip().lower(), _CHOICES[name]
    word = "automatic" if word == "auto" else word
    if word not in choices:
        raise ValueError(f"gpuferry: {name} is {value!r}, but must be one of {choices}")
    return choices.index(word)


def may_compress(compression: Compression) -> bool:
    return number_of("compression", compression) != 0


def is_traced() -> bool:
    """Whether torch.compile is tracing the caller."""
    torch = sys.modules.get("torch")
    return torch is not None and torch.compiler.is_dynamo_compiling()
