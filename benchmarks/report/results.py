"""Reads the JSON that gpuferry_bench and gpuferry_bench_mpi write."""

import json
from dataclasses import dataclass
from pathlib import Path

KIB = 1024
MIB = 1024 * KIB
GIB = 1024 * MIB


@dataclass(frozen=True)
class Result:
    """One benchmark, named "<family>/<size>"."""

    family: str
    size: int
    counters: dict[str, float]
    label: str = ""


@dataclass(frozen=True)
class Run:
    context: dict[str, str]
    results: list[Result]
    problems: dict[str, str]
    """The message of each benchmark that failed or was skipped."""

    @property
    def modelled(self) -> bool:
        return "modelled" in self.context

    @property
    def huge_pages(self) -> bool:
        return self.context["huge_pages"] in ("always", "madvise")


def load(*paths: Path) -> Run:
    """Files from one machine, as one run."""
    documents = [json.loads(path.read_text()) for path in paths]
    results: list[Result] = []
    problems: dict[str, str] = {}
    for entry in (entry for document in documents for entry in document["benchmarks"]):
        if entry["run_type"] != "iteration":
            continue
        name = entry["name"].split("/iterations:")[0]
        if entry.get("error_occurred"):
            problems[name] = entry["error_message"]
            continue
        counters = {key: value for key, value in entry.items() if isinstance(value, (int, float))}
        family = name.rsplit("/", 1)[0]
        results.append(Result(family, int(entry["bytes"]), counters, entry.get("label", "")))
    context = {key: str(value) for key, value in documents[0]["context"].items()}
    return Run(context, results, problems)
