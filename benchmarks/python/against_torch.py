"""Times the Python package beside PyTorch's own way, allocation included, and prints a table.

It needs a GPU, the installed package, PyTorch, torchvision and safetensors.
"""

import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
import torchvision
from safetensors.torch import load_file, save_file

import gpuferry as gf

Job = Callable[[], Any]


def seconds(ours: Job, theirs: Job, rounds: int) -> tuple[float, float]:
    """The medians of samples taken in turn, after a round whose results are compared."""
    torch.testing.assert_close(ours(), theirs(), rtol=0, atol=0)
    samples: tuple[list[float], list[float]] = [], []
    for _ in range(rounds):
        for job, taken in zip((ours, theirs), samples, strict=True):
            torch.cuda.synchronize()
            start = time.perf_counter()
            result = job()
            torch.cuda.synchronize()
            taken.append(time.perf_counter() - start)
            del result
    return statistics.median(samples[0]), statistics.median(samples[1])


def report(case: str, ours: Job, theirs: Job, rounds: int, target: float) -> None:
    own, other = seconds(ours, theirs, rounds)
    verdict = "met" if other / own >= target else "MISS"
    times = f"{own * 1e3:.3g} ms | {other * 1e3:.3g} ms"
    print(f"| {case} | {times} | {other / own:.2f} | {target} times: {verdict} |", flush=True)


def copying(call: Callable[[Any, Any], Any], dst: torch.Tensor, src: torch.Tensor) -> Job:
    def job() -> torch.Tensor:
        call(dst, src)
        return dst

    return job


def both_copying(src: torch.Tensor, device: str) -> tuple[Job, Job]:
    ours, theirs = (torch.zeros(src.shape, dtype=src.dtype, device=device) for _ in range(2))
    return copying(gf.copy, ours, src), copying(torch.Tensor.copy_, theirs, src)


def both_moving(state: dict[str, torch.Tensor], device: str) -> tuple[Job, Job]:
    return lambda: gf.to(state, device), lambda: {
        name: each.to(device) for name, each in state.items()
    }


def measure_checkpoint() -> None:
    shapes = [(2048, 2048)] * 4 + [(5632, 2048)] * 3 + [(2048,)] * 2
    state = {
        f"layers.{layer}.{nth}": torch.randn(shape, dtype=torch.bfloat16, device="cuda")
        for layer in range(24)
        for nth, shape in enumerate(shapes)
    }
    size = f"{sum(each.nbytes for each in state.values()) / 1e9:.1f} GB"
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "model.safetensors")
        save_file(gf.to(state, "cpu"), file)
        ours, theirs = lambda: gf.to(load_file(file), "cuda"), lambda: load_file(file, "cuda")
        report(f"A safetensors checkpoint of {size} in the page cache, up", ours, theirs, 3, 4)
    report("That state dict, down to fresh memory", *both_moving(state, "cpu"), 3, 3)


def measure_single_tensors() -> None:
    for way, source, device in (
        ("up", "cpu", "cuda"),
        ("down", "cuda", "cpu"),
        ("within the GPU", "cuda", "cuda"),
    ):
        times = {
            nbytes: seconds(
                *both_copying(torch.randn(nbytes // 4, device=source), device),
                9 if nbytes > 1 << 22 else 101,
            )
            for nbytes in (4 << shift for shift in range(0, 26, 2))
        }
        nbytes, (own, other) = max(times.items(), key=lambda each: each[1][0] - each[1][1])
        verdict = "met" if own - other <= 10e-6 else "MISS"
        case = f"One tensor {way}, 4 B to 64 MiB (worst: {nbytes:,} B)"
        both = f"{own * 1e6:.1f} µs | {other * 1e6:.1f} µs"
        print(f"| {case} | {both} | {other / own:.2f} | 10 µs more: {verdict} |")


def main() -> None:
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}\n")
    print("| Case | gpuferry | PyTorch | Speed-up | Target |\n| --- | --: | --: | --: | --- |")
    resnet = torchvision.models.resnet50().state_dict()
    report(
        f"ResNet-50's state dict, {len(resnet)} tensors, up", *both_moving(resnet, "cuda"), 21, 2.5
    )
    report("The same, down to fresh memory", *both_moving(gf.to(resnet, "cuda"), "cpu"), 21, 3)
    images = torch.randint(256, (64, 512, 512, 3), dtype=torch.uint8).permute(0, 3, 1, 2)
    for batch in images, images[:16].float():
        case = f"48 MiB of channels-last {batch.dtype} images, into a contiguous tensor"
        report(case, *both_copying(batch, "cuda"), 15, 3)
    measure_single_tensors()
    measure_checkpoint()


if __name__ == "__main__":
    main()
