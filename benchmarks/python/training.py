"""Whole training steps."""

import itertools
import statistics
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import torch
import torchvision
from timing import OURS, medians, report, seconds_of
from torch.autograd.graph import save_on_cpu, saved_tensors_hooks

import gpuferry as gf


def offload() -> None:
    with torch.device("cuda"):
        pairs = ((torch.nn.Linear(4096, 4096), torch.nn.GELU()) for _ in range(30))
        model = torch.nn.Sequential(*itertools.chain(*pairs))
        inputs = torch.randn(512, 4096)
    peaks = {}

    def step(name: str, hooks: Any) -> torch.Tensor:
        model.zero_grad()
        torch.cuda.reset_peak_memory_stats()
        with hooks:
            loss = model(inputs).square().mean()
        loss.backward()
        peaks[name] = torch.cuda.max_memory_allocated() >> 20
        return model[-2].bias.grad

    def moving_by(move: Callable[..., torch.Tensor]) -> Any:
        return saved_tensors_hooks(
            lambda saved: move(saved.detach(), "cpu", non_blocking=True),
            lambda packed: move(packed, "cuda", non_blocking=True),
        )

    ways = {
        OURS: moving_by(gf.to),
        "Non-blocking `to`": moving_by(torch.Tensor.to),
        "`save_on_cpu`": save_on_cpu(pin_memory=True),
    }
    times = medians({name: partial(step, name, hooks) for name, hooks in ways.items()}, 7)
    ours, theirs = peaks.pop(OURS), min(peaks.values())
    case = f"A step of a 2 GB model with its activations offloaded (peak: {ours:,} MiB; {theirs:,})"
    report(case, times, "Within 1%", times[OURS] <= 1.01 * min(times.values()) and ours <= theirs)


class Images(torch.utils.data.Dataset):
    def __init__(self) -> None:
        self.images = torch.randn(64, 3, 224, 224)

    def __len__(self) -> int:
        return 60 * 128

    def __getitem__(self, index: int) -> tuple[torch.Tensor, int]:
        return self.images[index % 64], index % 1000


def on_side_stream(loader: Iterable[list[torch.Tensor]]) -> Iterator[list[torch.Tensor]]:
    side, current, ahead = torch.cuda.Stream(), torch.cuda.current_stream(), None
    for batch in loader:
        current.wait_stream(side)
        with torch.cuda.stream(side):
            moved = [each.to("cuda", non_blocking=True) for each in batch]
        for each in moved:
            each.record_stream(current)
        if ahead is not None:
            yield ahead
        ahead = moved
    current.wait_stream(side)
    yield ahead


def prefetch() -> None:
    model = torchvision.models.resnet50().to("cuda", memory_format=torch.channels_last)
    optimizer = torch.optim.SGD(model.parameters(), lr=1e-3)
    loader = partial(
        torch.utils.data.DataLoader, Images(), 128, num_workers=6, persistent_workers=True
    )
    pageable, pinned = loader(), loader(pin_memory=True)
    ways = {
        OURS: lambda: gf.prefetch(pageable),
        "`pin_memory` and a side stream": lambda: on_side_stream(pinned),
        "`to`": lambda: ([each.to("cuda") for each in batch] for batch in pageable),
    }

    def train(batches: Iterator[list[torch.Tensor]], steps: int) -> None:
        for images, labels in itertools.islice(batches, steps):
            optimizer.zero_grad()
            with torch.autocast("cuda", torch.bfloat16):
                loss = torch.nn.functional.cross_entropy(model(images), labels)
            loss.backward()
            optimizer.step()

    samples: dict[str, list[float]] = {name: [] for name in ways}
    for _, name in itertools.product(range(3), ways):
        batches = iter(ways[name]())
        train(batches, 5)
        samples[name].append(seconds_of(partial(train, batches, 25)) / 25)
        batches.close()
    times = {name: statistics.median(taken) for name, taken in samples.items()}
    met = times[OURS] <= 1.01 * min(times.values())
    report(
        "A step of ResNet-50 training, with batches of 128 from a loader", times, "Within 1%", met
    )
