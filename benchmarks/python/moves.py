"""Moves of state dicts, checkpoints and modules, with the allocation of their results."""

import itertools
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

import torch
import torchvision
from safetensors.torch import load_file, save_file
from timing import OURS, Job, medians, report, rest, seconds_of

import gpuferry as gf

Tensors = list[torch.Tensor]


def looping(tensors: Tensors, device: str, non_blocking: bool) -> Job:
    place = torch.device(device)
    return lambda: [each.to(place, non_blocking=non_blocking) for each in tensors]


def through_flat_buffers(tensors: Tensors, by_cat: bool) -> Job:
    """One reused pinned buffer for each dtype. The tensors are sorted by it. It gives views."""
    groups = []
    for dtype, each in itertools.groupby(tensors, lambda tensor: tensor.dtype):
        group = list(each)
        sizes = [tensor.numel() for tensor in group]
        flat = torch.empty(sum(sizes), dtype=dtype, pin_memory=True)
        views = torch._utils._unflatten_dense_tensors(flat, group)
        groups.append((group, sizes, flat, views, all(tensor.dim() == 1 for tensor in group)))

    def job() -> Tensors:
        moved: Tensors = []
        for group, sizes, flat, views, are_flat in groups:
            if by_cat:
                torch.cat(group if are_flat else [each.view(-1) for each in group], out=flat)
            else:
                torch._foreach_copy_(views, group)
            on_gpu = flat.to("cuda", non_blocking=True)
            if are_flat:
                moved += on_gpu.split_with_sizes(sizes)
            else:
                moved += torch._utils._unflatten_dense_tensors(on_gpu, group)
        return moved

    return job


def resnet_tensors() -> Tensors:
    state = torchvision.models.resnet50().state_dict()
    return sorted(state.values(), key=lambda tensor: str(tensor.dtype))


def uploads() -> None:
    cases = {
        f"{count} tensors of {name}": [torch.randn(size // 4) for _ in range(count)]
        for count, size, name in (
            (3, 32 << 10, "32 KiB"),
            (8, 64 << 10, "64 KiB"),
            (500, 256, "256 B"),
        )
    }
    for case, tensors in {**cases, "ResNet-50's 320 tensors": resnet_tensors()}.items():
        jobs = {
            OURS: partial(gf.to, tensors, "cuda", non_blocking=True),
            "`cat` into a pinned buffer": through_flat_buffers(tensors, True),
            "`_foreach_copy_` into a pinned buffer": through_flat_buffers(tensors, False),
            "A non-blocking loop": looping(tensors, "cuda", True),
            "A loop": looping(tensors, "cuda", False),
        }
        rounds = 30_000 // (100 + len(tensors))
        times = medians(jobs, 15, rest) if "ResNet" in case else medians(jobs, rounds)
        report(f"{case}, up", times)
        loops = {name: taken for name, taken in times.items() if "buffer" not in name}
        report("The same, against ways that give separate tensors", loops)


def llama_tensors() -> Tensors:
    shapes = [(2048, 2048)] * 4 + [(5632, 2048)] * 3 + [(2048,)] * 2
    return [torch.randn(shape, dtype=torch.bfloat16, device="cuda") for shape in shapes * 20]


def downloads() -> None:
    def jobs_for(tensors: Tensors) -> dict[str, Job]:
        return {
            OURS: partial(gf.to, tensors, "cpu", non_blocking=True),
            "A non-blocking loop": looping(tensors, "cpu", True),
        }

    def empty_caches() -> None:
        gf.trim()
        torch._C._host_emptyCache()

    tensors = gf.to(resnet_tensors(), "cuda")
    jobs = {**jobs_for(tensors), "A loop": looping(tensors, "cpu", False)}
    report("ResNet-50's tensors, down to pinned memory", medians(jobs, 21))
    tensors = llama_tensors()
    times = medians(jobs_for(tensors), 1, empty_caches)
    met = 3 * times[OURS] <= times["A non-blocking loop"]
    report("A model of 2.1 GB, down to pinned memory, first call", times, "3 times as fast", met)
    report("The same, later calls", medians(jobs_for(tensors), 5))
    empty_caches()


def checkpoint() -> None:
    def through_pinned_buffers() -> dict[str, torch.Tensor]:
        moved = {}
        for nth, (name, tensor) in enumerate(load_file(file).items()):
            buffer, is_free = buffers[nth % 2]
            is_free.synchronize()
            staged = buffer[: tensor.numel()].view(tensor.shape).copy_(tensor)
            moved[name] = staged.to("cuda", non_blocking=True)
            is_free.record()
        return moved

    state = {str(nth): each for nth, each in enumerate(gf.to(llama_tensors(), "cpu"))}
    largest = max(state.values(), key=torch.numel).flatten()
    buffers = [(torch.empty_like(largest, pin_memory=True), torch.cuda.Event()) for _ in range(2)]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "model.safetensors")
        save_file(state, file)
        jobs = {
            OURS: lambda: gf.to(load_file(file), "cuda"),
            "Two pinned buffers in turn": through_pinned_buffers,
            "`load_file`": lambda: load_file(file, "cuda"),
        }
        report("A safetensors checkpoint of 2.1 GB in the page cache, up", medians(jobs, 3))


def module() -> None:
    with torch.device("cuda"):
        model = torch.nn.Sequential(*(torch.nn.Linear(2048, 2048) for _ in range(120)))
    expected = [each.detach().clone() for each in model.parameters()]
    ways = {OURS: partial(gf.to, model), "`Module.to`": model.to}
    samples: dict[str, dict[str, list[float]]] = {"cpu": {}, "cuda": {}}
    for _, name, device in itertools.product(range(3), ways, samples):
        samples[device].setdefault(name, []).append(seconds_of(partial(ways[name], device)))
        time.sleep(0.3)  # gpuferry frees the old tensors on another thread.
    torch.testing.assert_close([each.data for each in model.parameters()], expected, rtol=0, atol=0)
    for device, way in ("cuda", "up"), ("cpu", "down"):
        times = {name: statistics.median(taken) for name, taken in samples[device].items()}
        met = 5 * times[OURS] <= times["`Module.to`"]
        report(f"A module of 2 GB, {way}", times, "5 times as fast", met)
