"""Times the Python package beside PyTorch's best and naive ways, and prints a table.

It needs a GPU, the installed package, PyTorch, torchvision, Triton and safetensors.
"""

import argparse

import busy_cores
import copies
import gathers
import moves
import torch
import training
from timing import HEADER

CASES = {
    case.__name__: case
    for case in (
        *(copies.many, copies.single, copies.images, copies.cache),
        *(moves.uploads, moves.downloads, moves.checkpoint, moves.module),
        *(training.offload, training.prefetch, gathers.rows),
        *(busy_cores.loaded, busy_cores.after_openmp, busy_cores.processes),
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=CASES, default=CASES, help="run these cases")
    chosen = parser.parse_args().only
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}\n\n{HEADER}")
    for name in chosen:
        CASES[name]()


if __name__ == "__main__":
    main()
