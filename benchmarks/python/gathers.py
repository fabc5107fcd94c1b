"""Gathers rows of a table in host memory to the GPU."""

from types import SimpleNamespace

import torch
from timing import OURS, Job, medians, report, rest

import gpuferry as gf

COUNT = 500_000


def _mapped(pinned: torch.Tensor) -> torch.Tensor:
    """The same memory, as a tensor on the GPU."""
    interface = {**pinned.numpy().__array_interface__, "version": 2}
    return torch.as_tensor(SimpleNamespace(__cuda_array_interface__=interface), device="cuda")


def _ways(table: torch.Tensor, ids: torch.Tensor, staging: torch.Tensor) -> dict[str, Job]:
    def through_pinned() -> torch.Tensor:
        return torch.index_select(table, 0, ids.cpu(), out=staging).to("cuda", non_blocking=True)

    ways: dict[str, Job] = {OURS: lambda: gf.take(table, ids)}
    if table.is_pinned():
        view = _mapped(table)
        ways["`index_select` on a mapped view"] = lambda: view.index_select(0, ids.cuda())
    return {**ways, "`index_select` into pinned memory": through_pinned}


def rows() -> None:
    words = 1 << 29
    memory = {"pageable": torch.empty(words), "pinned": gf.pinned_empty((words,), torch.float32)}
    staging = gf.pinned_empty((COUNT * 1024,), torch.float32)
    for place, flat in memory.items():
        gf.copy(flat, torch.rand(words, device="cuda"))
        for width in 16, 128, 1024:
            table = flat.view(-1, width)
            for device, name in ("cpu", "host"), ("cuda", "GPU"):
                ids = torch.randint(len(table), (COUNT,), device=device)
                jobs = _ways(table, ids, staging[: COUNT * width].view(-1, width))
                case = f"{COUNT:,} {place} rows of {4 * width:,} B, ids on the {name}"
                report(case, medians(jobs, 5, rest))
