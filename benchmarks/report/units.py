"""Figures as they appear in the tables."""

import math

from results import GIB, KIB, MIB


def ratio(numerator: float, denominator: float) -> float:
    if denominator == 0:
        return 1.0 if numerator == 0 else math.inf
    return numerator / denominator


def number(value: float) -> str:
    """Three significant digits, without an exponent for large values."""
    return f"{value:.0f}" if value >= 99.95 else f"{value:#.3g}"


def size(count: float) -> str:
    for unit, name in ((GIB, "GiB"), (MIB, "MiB"), (KIB, "KiB")):
        if count >= unit:
            return f"{count / unit:.4g} {name}"
    return f"{count:.0f} B"


def duration(seconds: float) -> str:
    return f"{number(seconds * 1e3)} ms" if seconds >= 1e-3 else f"{number(seconds * 1e6)} µs"


def rate(count: int, seconds: float) -> str:
    return f"{number(ratio(count, seconds) / 1e9)} GB/s"


def nanoseconds(seconds: float) -> str:
    return f"{number(seconds * 1e9)} ns"


def short_duration(seconds: float) -> str:
    return nanoseconds(seconds) if seconds < 1e-6 else duration(seconds)


def fractional_bytes(count: float) -> str:
    return f"{number(count)} B"
