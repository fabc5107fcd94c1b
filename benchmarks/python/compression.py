"""Compressed copies of real model data, beside plain pinned copies. It prints tables."""

import argparse
import statistics
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch
from model_data import WEIGHTS, collect
from timing import Job, medians, seconds_of, time_text

import gpuferry as gf

MIB = 1 << 20


def repeated(sample: torch.Tensor, nbytes: int) -> torch.Tensor:
    """The codec looks at 1,024 values at a time, so it gains nothing from the repeats."""
    count = nbytes // sample.itemsize
    return sample.cuda().repeat(-(-count // len(sample)))[:count].clone()


def row(*cells: object) -> None:
    print(
        "|",
        " | ".join(f"{each:.3f}" if isinstance(each, float) else str(each) for each in cells),
        "|",
        flush=True,
    )


def table(*headings: str) -> None:
    print()
    row(*headings)
    row("---", *["--:"] * (len(headings) - 1))


class Copies:
    """The same values each way, compressed and plain."""

    def __init__(self, values: torch.Tensor) -> None:
        parked, back = gf.compress(values), torch.empty_like(values)
        pinned = torch.empty_like(values, device="cpu", pin_memory=True).copy_(values)
        gf.copy(back, parked)
        if not torch.equal(back.view(torch.uint8), values.view(torch.uint8)):
            raise SystemExit("The values came back WRONG.")
        self.share = parked.stored_bytes / values.nbytes
        ours = partial(gf.copy, non_blocking=True)
        staged = partial(ours, back, values, path="host_staged")
        self.ways: dict[str, tuple[Job, Job]] = {
            "up": (partial(ours, back, parked), partial(back.copy_, pinned, True)),
            "down": (partial(ours, parked, values), partial(pinned.copy_, values, True)),
            "staged": (partial(staged, compression="lossless"), staged),
        }

    def speed_up(self, way: str) -> float:
        rounds = [[seconds_of(job) for job in self.ways[way]] for _ in range(21)]
        ours, plain = map(statistics.median, zip(*rounds, strict=True))
        return plain / ours


def first_calls(weights: torch.Tensor) -> None:
    values = repeated(weights, 256 * MIB)
    made = []
    table("256 MiB of weights", "First call", "Second call")
    jobs = {
        "gf.compress": lambda: made.append(gf.compress(values)),
        "An upload": lambda: gf.copy(values, made[0]),
        "A new pinned tensor": lambda: made.append(values.to("cpu", non_blocking=True)),
    }
    for name, job in jobs.items():
        row(name, time_text(seconds_of(job)), time_text(seconds_of(job)))


def rates(samples: dict[str, torch.Tensor]) -> None:
    table("Data", "MiB", "Stored share", "Speed-up, up", "Down", "Staged", "Pinned up, GB/s")
    noise = torch.randint(0, 256, (32 * MIB,), dtype=torch.uint8).view(torch.bfloat16)
    cases = [(WEIGHTS, samples[WEIGHTS], mib) for mib in (1, 4, 16, 64, 256, 1024)]
    cases += [(name, each, 256) for name, each in samples.items() if name != WEIGHTS]
    for name, sample, mib in *cases, ("Random bits", noise, 256):
        copies = Copies(repeated(sample, mib * MIB))
        gains = [copies.speed_up(way) for way in copies.ways]
        row(name, mib, copies.share, *gains, mib * MIB / seconds_of(copies.ways["up"][1]) / 1e9)


def beside(load: Job, copy: Job, side: torch.cuda.Stream) -> tuple[float, float]:
    """The times of the load and of a copy that starts with it."""
    events = [torch.cuda.Event(enable_timing=True) for _ in range(4)]
    events[0].record()
    load()
    events[1].record()
    with torch.cuda.stream(side):
        events[2].record()
        copy()
        events[3].record()
    torch.cuda.synchronize()
    return events[0].elapsed_time(events[1]), events[2].elapsed_time(events[3])


def compute_lost(weights: torch.Tensor) -> None:
    copies, side = Copies(repeated(weights, 512 * MIB)), torch.cuda.Stream()
    table("Beside bf16 products of", "Way", "Speed-up", "Compute lost", "Lost to a pinned copy")
    for size, count in (2048, 900), (4096, 120), (8192, 20):
        matrix = repeated(weights, 2 * size * size).view(size, size)
        product = matrix @ matrix
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            for _ in range(count):
                torch.mm(matrix, matrix, out=product)
        for way in "up", "down":
            jobs = *copies.ways[way], lambda: None
            rounds = [[beside(graph.replay, job, side) for job in jobs] for _ in range(15)]
            taken = [statistics.median(each[nth][1] for each in rounds) for nth in (0, 1)]
            lost = [
                statistics.median(each[nth][0] - each[2][0] for each in rounds) for nth in (0, 1)
            ]
            row(size, way, taken[1] / taken[0], lost[0] / taken[0], lost[1] / taken[1])


def streamed_model(weights: torch.Tensor) -> None:
    """Sixteen gated MLPs of 128 MiB each, with the real weights."""
    width, inner, count = 2048, 10920, 16
    shapes = {"gate": (inner, width), "up": (inner, width), "down": (width, inner)}
    values = repeated(weights, 2 * width * inner + count * MIB)
    layers = [
        {
            name: values[nth * MIB // 2 :][: width * inner].view(shape).clone()
            for name, shape in shapes.items()
        }
        for nth in range(count)
    ]
    tokens = torch.randn(16, width, dtype=torch.bfloat16, device="cuda")
    parked = gf.compress(layers)
    pinned = [{name: each.cpu().pin_memory() for name, each in layer.items()} for layer in layers]
    slots, side = layers[:2], torch.cuda.Stream()

    def step(state: torch.Tensor, layer: dict[str, torch.Tensor]) -> torch.Tensor:
        given = torch.nn.functional.rms_norm(state, (width,))
        gated = torch.nn.functional.silu(given @ layer["gate"].T) * (given @ layer["up"].T)
        return state + gated @ layer["down"].T

    def by_prefetch() -> torch.Tensor:
        state = tokens
        for layer in gf.prefetch(parked):
            state = step(state, layer)
        return state

    def by_two_slots() -> torch.Tensor:
        state, used = tokens, [torch.cuda.Event(), torch.cuda.Event()]
        for nth, layer in enumerate(pinned):
            with torch.cuda.stream(side):
                used[nth % 2].wait()
                for name, each in layer.items():
                    slots[nth % 2][name].copy_(each, non_blocking=True)
            torch.cuda.current_stream().wait_stream(side)
            state = step(state, slots[nth % 2])
            used[nth % 2].record()
        return state

    ours, theirs = medians({"ours": by_prefetch, "theirs": by_two_slots}, 9).values()
    table("Case", "gf.prefetch, compressed", "PyTorch's pinned prefetch", "Speed-up")
    row("16 tokens through 2 GB of layers", time_text(ours), time_text(theirs), theirs / ours)


def nvcomp(samples: dict[str, torch.Tensor]) -> None:
    from against_nvcomp import best_setting

    table(
        "256 MiB of", "nvCOMP's best", "Its share", "Encoding", "Decoding", "Speed-up up, in turn"
    )
    for name, sample in samples.items():
        values = repeated(sample, 256 * MIB)
        pinned = values.cpu().pin_memory()
        link = statistics.median(seconds_of(partial(values.copy_, pinned, True)) for _ in range(5))
        best = best_setting(values, link)
        times = map(time_text, (best.encode_seconds, best.decode_seconds))
        row(name, best.name, best.share, *times, link / (best.share * link + best.decode_seconds))


def main() -> None:
    parts: dict[str, Callable[[dict[str, torch.Tensor]], None]] = {
        "first": lambda samples: first_calls(samples[WEIGHTS]),
        "rates": rates,
        "compute": lambda samples: compute_lost(samples[WEIGHTS]),
        "model": lambda samples: streamed_model(samples[WEIGHTS]),
        "nvcomp": nvcomp,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data", type=Path, help="a file of model_data.py, in place of downloading"
    )
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    given = parser.parse_args()
    samples = torch.load(given.data) if given.data else collect(256 * MIB)
    for name in given.only:
        parts[name](samples)


if __name__ == "__main__":
    main()
