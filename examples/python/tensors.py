"""Moves PyTorch and CuPy tensors with gpuferry: python3 examples/python/tensors.py"""

from __future__ import annotations

import ferry
import frameworks


def show(framework: frameworks.Framework) -> None:
    """Each result is read back by the framework's own call, and checked."""
    import numpy as np

    def check(what: str, tensor: object, expected: np.ndarray) -> None:
        result = np.empty_like(expected, order="C")
        framework.download(result, tensor)
        np.testing.assert_array_equal(result, expected)
        print(f"{framework.name}: {what}: correct")

    image = np.random.default_rng(1).random((1024, 2048), dtype=np.float32)
    tensor = framework.zeros(image.shape)
    ferry.copy(tensor, image)
    check(f"an upload by {ferry.path(tensor, image)}", tensor, image)

    tile = np.empty((100, 50), dtype=np.float32)
    ferry.copy(tile, tensor[8:58, 0:200:2].T)
    corner = framework.zeros(tile.shape)
    ferry.copy(corner, tile)
    check("a strided, transposed tile, down and up", corner, image[8:58, 0:200:2].T)

    buffer = ferry.Buffer(*image.shape)
    ferry.copy(buffer, tensor)
    ferry.synchronize()
    adopted = framework.from_dlpack(buffer)
    del buffer
    check("a buffer adopted as a tensor", adopted, image)


if __name__ == "__main__":
    for each in frameworks.available():
        show(each)
