"""Checks that the headers include each other in one direction only; see docs/architecture.md."""

import graphlib
import re
import sys
from collections import Counter
from pathlib import Path

DOOR = "detail/impl.hpp"
# From the top down. A header includes only its own layer and those after it.
LAYERS = [
    "detail/mpi/",
    "detail/ipc/",
    "detail/dlpack/",
    DOOR,
    "detail/ops/",
    "detail/process.hpp",
    "detail/exec/",
    "detail/plan/",
    "detail/topology/",
    "detail/memory/",
    "detail/staging/",
    "detail/pinned/",
    "detail/lifetime/",
    "detail/cuda/",
    "detail/host/",
    "detail/api/",
    "detail/base/",
]
OPT_IN = ("mpi", "ipc", "dlpack")
# The planners are pure, so nothing that they include may call CUDA or the system.
IMPURE = tuple(LAYERS[LAYERS.index("detail/memory/") : LAYERS.index("detail/api/")])

Graph = dict[str, list[str]]


def read_includes(root: Path) -> Graph:
    return {
        path.relative_to(root).as_posix(): re.findall(
            r"^#include <gpuferry/(\S+)>", path.read_text(), re.MULTILINE
        )
        for path in sorted(root.rglob("*.hpp"))
    }


def layer_of(header: str) -> int | None:
    return next((i for i, start in enumerate(LAYERS) if header.startswith(start)), None)


def is_public(header: str) -> bool:
    return not header.startswith("detail/")


def is_opt_in(header: str) -> bool:
    return header.removeprefix("detail/").startswith(OPT_IN)


def include_faults(header: str, included: str) -> list[str]:
    if is_opt_in(included) and not is_opt_in(header):
        return [f"{header} includes {included}, which is opt-in"]
    if is_public(included):
        return []
    if is_public(header):
        light = included.startswith((DOOR, "detail/api/", "detail/base/"))
        return [] if light or is_opt_in(header) else [f"{header} goes round {DOOR} to {included}"]
    own, other = layer_of(header), layer_of(included)
    if own is not None and other is not None and other < own:
        return [f"{header} includes {included}, which is above it"]
    return []


def faults_in(graph: Graph) -> list[str]:
    try:
        order = list(graphlib.TopologicalSorter(graph).static_order())
    except graphlib.CycleError as cycle:
        return ["a cycle: " + " <- ".join(cycle.args[1])]

    faults = []
    reached: dict[str, set[str]] = {}
    for header in order:
        direct = graph[header]
        reached[header] = set(direct).union(*(reached[each] for each in direct))
        if not is_public(header) and layer_of(header) is None:
            faults.append(f"{header} is in no layer")
        for included in direct:
            faults += include_faults(header, included)
        if header.startswith("detail/plan/"):
            faults += [f"{header} reaches {h}" for h in reached[header] if h.startswith(IMPURE)]
    names = Counter(Path(header).name for header in graph)
    return faults + [f"{n} headers are called {name}" for name, n in names.items() if n > 1]


def check_the_check(graph: Graph) -> list[str]:
    """Each of these includes must be reported, or the check above proves nothing."""
    wrong = [
        ("detail/cuda/driver.hpp", "detail/topology/links.hpp"),
        ("detail/ops/flow.hpp", "copy.hpp"),
        ("copy.hpp", "detail/ops/flow.hpp"),
        ("detail/memory/heap.hpp", "mpi/types.hpp"),
        ("detail/plan/box.hpp", "detail/topology/discovery.hpp"),
    ]
    return [
        f"it would go unnoticed if {header} included {included}"
        for header, included in wrong
        if not faults_in(graph | {header: [*graph[header], included]})
    ]


def main() -> None:
    graph = read_includes(Path(sys.argv[1]))
    if faults := faults_in(graph) or check_the_check(graph):
        sys.exit("\n".join(faults))
    print(f"{len(graph)} headers include each other in one direction")


if __name__ == "__main__":
    main()
