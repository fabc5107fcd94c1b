"""Ordinary PyTorch and Numba code, for compare.py. It prints each sample's case and seconds."""

import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

WORDS = 128 << 20


def sample(name: str, times: int, job: Callable[[], Any], wait: Callable[[], None]) -> Any:
    """Gives the last result. Freeing the others is not counted."""
    for _ in range(times):
        result = None
        start = time.perf_counter()
        result = job()
        wait()
        print(f"{name}\t{time.perf_counter() - start}\t1")
    return result


def pytorch() -> None:
    import torch

    wait = torch.cuda.synchronize
    data = torch.arange(WORDS, dtype=torch.int32)
    gpu, found = torch.empty_like(data, device="cuda"), torch.zeros_like(data)
    sample("PyTorch, 512 MiB up", 5, lambda: gpu.copy_(data), wait)
    sample("PyTorch, 512 MiB down", 5, lambda: found.copy_(gpu), wait)
    fresh = sample("PyTorch, 512 MiB `.cpu()`", 3, gpu.cpu, wait)
    assert torch.equal(found, data) and torch.equal(fresh, data)


def model() -> None:
    import torch

    wait = torch.cuda.synchronize
    with torch.device("cuda"):
        layers = torch.nn.Sequential(*(torch.nn.Linear(2048, 2048) for _ in range(120)))
    expected = [each.detach().clone() for each in layers.parameters()]
    sample(
        "A model of 2 GB, first offload to pinned tensors",
        1,
        lambda: [each.to("cpu", non_blocking=True) for each in expected],
        wait,
    )
    for _ in range(3):
        sample("A model of 2 GB, `.cpu()`", 1, layers.cpu, wait)
        sample("A model of 2 GB, `.cuda()`", 1, layers.cuda, wait)
    assert all(map(torch.equal, layers.parameters(), expected))


def numba() -> None:
    from numba import cuda

    data = np.arange(WORDS, dtype=np.int32)
    gpu, found = cuda.device_array_like(data), np.ones_like(data)
    sample("Numba, 512 MiB up", 5, lambda: gpu.copy_to_device(data), cuda.synchronize)
    sample("Numba, 512 MiB down", 5, lambda: gpu.copy_to_host(found), cuda.synchronize)
    assert np.array_equal(found, data)


if __name__ == "__main__":
    {each.__name__: each for each in (pytorch, model, numba)}[sys.argv[1]]()
