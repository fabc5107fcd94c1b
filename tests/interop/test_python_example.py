"""examples/python/ on the simulator, with arrays on the CPU in place of a framework's on a GPU."""

from __future__ import annotations

import dataclasses
import importlib.util
import sys
import unittest
from typing import Any

try:
    import numpy as np
except ImportError:
    print("SKIPPED: needs NumPy")
    sys.exit(77)

import ferry
import frameworks
import measure
import tensors


def read_back(buffer: ferry.Buffer) -> np.ndarray:
    """No framework can adopt the simulator's device memory."""
    result = np.empty(buffer.shape, dtype=np.float32)
    ferry.copy(result, buffer)
    return result


NUMPY = frameworks.Framework(
    "NumPy",
    zeros=lambda shape: np.zeros(shape, dtype=np.float32),
    upload=np.copyto,
    download=np.copyto,
    from_dlpack=read_back,
    synchronize=ferry.synchronize,
)


class PythonExample(unittest.TestCase):
    def check_scripts(self, framework: frameworks.Framework) -> None:
        tensors.show(framework)
        up, down = measure.rows(framework, mib=1, samples=1)
        self.assertRegex(up, r"pageable up, 1 MiB( \| [\d.]+ GB/s){2} \| [\d.]+ \|$")
        self.assertIn("pageable down", down)

    def test_scripts_with_numpy(self) -> None:
        self.check_scripts(NUMPY)

    @unittest.skipUnless(importlib.util.find_spec("torch"), "needs PyTorch")
    def test_scripts_with_pytorch(self) -> None:
        import torch

        def adopt(buffer: ferry.Buffer) -> Any:
            return torch.from_dlpack(read_back(buffer))

        self.check_scripts(dataclasses.replace(frameworks.pytorch("cpu"), from_dlpack=adopt))

    def test_wrong_bytes_are_not_timed(self) -> None:
        broken = dataclasses.replace(NUMPY, upload=lambda dst, src: None)
        with self.assertRaisesRegex(RuntimeError, "wrong"):
            list(measure.rows(broken, mib=1, samples=1))

    def test_views_cross_the_gpu(self) -> None:
        whole = np.arange(120, dtype=np.float32).reshape(4, 5, 6)
        for view in whole, whole.T, whole[1:, ::2, 3], whole[2, 3, 4, ...], whole[:, :0]:
            buffer = ferry.Buffer(*view.shape)
            ferry.copy(buffer, view)
            np.testing.assert_array_equal(read_back(buffer), view)

    def test_refusals_become_exceptions(self) -> None:
        values = np.zeros(4, dtype=np.float32)
        with self.assertRaisesRegex(RuntimeError, "float32 and the source int16"):
            ferry.copy(ferry.Buffer(4), values.astype(np.int16))
        with self.assertRaisesRegex(RuntimeError, "device 99"):
            ferry.Buffer(4, device=99)
        values.flags.writeable = False
        with self.assertRaisesRegex((RuntimeError, BufferError, TypeError), "read-?only"):
            ferry.copy(values, ferry.Buffer(4))


if __name__ == "__main__":
    unittest.main()
