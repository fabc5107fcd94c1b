#!/usr/bin/env bash
# drivers.sh <python> <the toolkit's stub libcuda.so>: how the package starts the simulated driver
# that LD_LIBRARY_PATH names, and what it says of drivers that it cannot use.
set -euo pipefail
python=$1
folders=$(mktemp -d)
trap 'rm -rf "$folders"' EXIT
mkdir "$folders"/{none,stub,old}
touch "$folders/none/libcuda.so.1" # It hides any real driver, and cannot be loaded.
ln -s "$2" "$folders/stub/libcuda.so.1"
echo 'int cuInit(unsigned flags) { return 0; } int cuGetProcAddress(void) { return 0; }' |
  cc -shared -fPIC -x c - -o "$folders/old/libcuda.so.1"

# refuses <pattern of the message>. With -S, no framework can be imported.
refuses() {
  "$python" -S - "$1" <<'END'
import re, sys
import gpuferry as gf

for call in 2 * (gf.topology, lambda: gf.copy(bytearray(4), b"data")):
    try:
        call()
    except gf.CudaError as error:
        assert re.search(sys.argv[1], str(error)), error
    else:
        sys.exit("a call that needs a GPU did not raise")
END
}

set -x
LD_LIBRARY_PATH=$folders/none refuses 'error 35 .*12\.0 or later.*no NVIDIA driver'
LD_LIBRARY_PATH=$folders/old refuses 'error 35 .*12\.0 or later'
LD_LIBRARY_PATH=$folders/stub refuses 'error 34 .*stub library.*no NVIDIA driver'
GPUFERRY_SIM=no_gpu refuses 'error 100 .*no CUDA-capable device.*no GPU is visible'

GPUFERRY_SIM_DRIVER=12000 "$python" - <<'END'
import ctypes, os
from concurrent.futures import ThreadPoolExecutor
import numpy as np
import gpuferry as gf

driver = ctypes.CDLL("libcuda.so.1")
runtime = ctypes.CDLL(os.environ["GPUFERRY_TEST_SIMULATOR"])
number = ctypes.c_int()

def has_context(device):
    assert driver.cuDevicePrimaryCtxGetState(device, ctypes.byref(ctypes.c_uint()), ctypes.byref(number)) == 0
    return number.value != 0

def current_device():
    return gf.to(np.ones(4), "cuda").__dlpack_device__()[1]

assert driver.cuDriverGetVersion(ctypes.byref(number)) == 0 and number.value == 12000
assert driver.cuDeviceGetCount(ctypes.byref(number)) == 3, "importing started the driver"

assert driver.cuInit(0) == 0
if (child := os.fork()) == 0:
    try:
        gf.topology()
    except gf.CudaError as error:
        os._exit("fork()" not in str(error))
    os._exit(1)
assert os.waitpid(child, 0)[1] == 0, "a child of a process that started the driver got no clear error"

assert len(gf.topology()["gpus"]) == 2
assert not has_context(0) and not has_context(1)
assert runtime.cudaSetDevice(1) == 0
assert current_device() == 1 and not has_context(0)
assert ThreadPoolExecutor().submit(current_device).result() == 0
END
