"""Plain CUDA for the tests: the simulator if GPUFERRY_TEST_SIMULATOR names it, else the runtime."""

import contextlib
import ctypes
import os
import subprocess
import sys
import threading

import pytest

SIMULATOR = os.environ.get("GPUFERRY_TEST_SIMULATOR")
HOST_FUNCTION = ctypes.CFUNCTYPE(None, ctypes.c_void_p)
# Otherwise JAX takes three quarters of the GPU's memory in each process.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


class Cuda:
    def __init__(self):
        toolkit = os.environ.get("CUDA_PATH", "/usr/local/cuda")
        self.runtime = ctypes.CDLL(SIMULATOR or f"{toolkit}/lib64/libcudart.so")
        self.callbacks = []

    def call(self, name, *arguments):
        words = [ctypes.c_size_t(each) if isinstance(each, int) else each for each in arguments]
        assert getattr(self.runtime, name)(*words) == 0, name

    def make(self, name, *arguments):
        handle = ctypes.c_size_t()
        self.call(name, ctypes.byref(handle), *arguments)
        return handle.value

    def stream(self):
        return self.make("cudaStreamCreateWithFlags", 1)

    @contextlib.contextmanager
    def stalled(self, stream):
        """Holds a stream back. Only Python lets it go on, so a call must not keep the GIL."""
        opened = threading.Event()
        self.callbacks.append(HOST_FUNCTION(lambda _: opened.wait(20)))
        self.call("cudaLaunchHostFunc", stream, self.callbacks[-1], None)
        try:
            yield opened
        finally:
            opened.set()
            self.call("cudaStreamSynchronize", stream)


@pytest.fixture(scope="session")
def cuda():
    return Cuda()


@pytest.fixture
def run_python():
    def run(*arguments):
        folders = os.environ.get("PYTHONPATH", ""), os.path.dirname(__file__)
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, folders))}
        done = subprocess.run(
            [sys.executable, "-B", *arguments],
            env=environment,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
