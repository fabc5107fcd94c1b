"""Arrays for the tests, and objects that speak only one protocol."""

import time

import numpy as np

import gpuferry as gf


def numbers(*shape, dtype="float32"):
    count = int(np.prod(shape)) * np.dtype(dtype).itemsize
    return np.random.default_rng(count).integers(0, 256, count, np.uint8).view(dtype).reshape(shape)


def same(found, expected):
    found = gf.to(found, "cpu")
    return (found.shape, found.dtype, found.tobytes()) == (
        expected.shape,
        expected.dtype,
        expected.tobytes(),
    )


class OnlyDlpack:
    def __init__(self, inner):
        self.__dlpack_device__ = inner.__dlpack_device__
        self.inner = inner

    def __dlpack__(self, **keywords):
        return self.inner.__dlpack__(**keywords)


class OldDlpack(OnlyDlpack):
    def __dlpack__(self, stream=None):
        return self.inner.__dlpack__(stream=stream)


class OnlyCudaInterface:
    def __init__(self, inner, **changes):
        self.inner = inner
        self.__cuda_array_interface__ = {**inner.__cuda_array_interface__, **changes}


class OrderedOn:
    def __init__(self, array, stream):
        self.array = array
        self.__cuda_array_interface__ = {**array.__cuda_array_interface__, "stream": stream}
        self.address = self.__cuda_array_interface__["data"][0]


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.002)
    return condition()
