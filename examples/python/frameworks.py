"""PyTorch's and CuPy's own calls, in one shape. Both work on their default stream."""

from __future__ import annotations

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Framework:
    """`upload` and `download` take a destination and a source, one of them a NumPy array."""

    name: str
    zeros: Callable[[tuple[int, ...]], Any]
    upload: Callable[[Any, Any], object]
    download: Callable[[Any, Any], object]
    from_dlpack: Callable[[Any], Any]
    synchronize: Callable[[], object]


def pytorch(device: str = "cuda") -> Framework:
    import torch

    return Framework(
        f"PyTorch {torch.__version__}",
        zeros=lambda shape: torch.zeros(shape, dtype=torch.float32, device=device),
        upload=lambda dst, src: dst.copy_(torch.from_numpy(src)),
        download=lambda dst, src: torch.from_numpy(dst).copy_(src),
        from_dlpack=torch.from_dlpack,
        synchronize=getattr(torch, device).synchronize,
    )


def cupy() -> Framework:
    import cupy as cp

    return Framework(
        f"CuPy {cp.__version__}",
        zeros=lambda shape: cp.zeros(shape, dtype=cp.float32),
        upload=lambda dst, src: dst.set(src),
        download=lambda dst, src: src.get(out=dst),
        from_dlpack=cp.from_dlpack,
        synchronize=cp.cuda.runtime.deviceSynchronize,
    )


def available() -> list[Framework]:
    """Those that are installed and find a GPU. Ends the program if there is none."""
    found = []
    for make in pytorch, cupy:
        try:
            framework = make()
            framework.zeros((1,))
            found.append(framework)
        except (ImportError, RuntimeError, AssertionError) as error:
            print(f"Leaving out {make.__name__}: {error}", file=sys.stderr)
    return found or sys.exit("Neither PyTorch nor CuPy has a GPU here.")
