// A program that links the driver, with one call site for each kind of advice.

#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MUST(call)              \
  if ((call) != CUDA_SUCCESS) { \
    fputs(#call "\n", stderr);  \
    exit(EXIT_FAILURE);         \
  }

enum { large = 32 << 20 };

__attribute__((noinline)) static void upload_model(CUdeviceptr gpu, const char* host) {
  for (int turn = 0; turn < 6; ++turn) {
    MUST(cuMemcpyHtoD(gpu, host, large));  // upload_model's line
  }
}

__attribute__((noinline)) static void two_lines(CUdeviceptr gpu, char* host) {
  for (int turn = 0; turn < 300; ++turn) {
    MUST(cuMemcpyHtoD(gpu, host, 8));
    MUST(cuMemcpyHtoD(gpu, host, 16));
  }
}

__attribute__((always_inline)) static inline void small_copies(CUdeviceptr gpu, const char* host,
                                                               long count) {
  for (long turn = 0; turn < count; ++turn) {
    MUST(cuMemcpyHtoDAsync(gpu, host, 64, NULL));
  }
}

static CUcontext enter(CUdevice device) {
  CUcontext context = NULL;
  MUST(cuDevicePrimaryCtxRetain(&context, device));
  MUST(cuCtxSetCurrent(context));
  return context;
}

__attribute__((noinline)) static void to_peer(CUdeviceptr gpu) {
  CUdeviceptr other = 0;
  enter(1);
  MUST(cuMemAlloc(&other, large));
  MUST(cuMemcpyDtoD(other, gpu, large));
  MUST(cuCtxSynchronize());
}

/// Its argument is "model", "peer", "one", or a number of small copies.
int main(int count, char** words) {
  CUdeviceptr gpu = 0;
  MUST(cuInit(0));
  enter(0);
  MUST(cuMemAlloc(&gpu, large));
  static char host[large];
  memset(host, 7, large);
  const char* const what = count > 1 ? words[1] : "";
  if (strcmp(what, "model") == 0) {
    upload_model(gpu, host);
    two_lines(gpu, host);
    memset(host, 0, large);
  } else if (strcmp(what, "peer") == 0) {
    MUST(cuMemcpyHtoD(gpu, host, 8));
    to_peer(gpu);
  } else {
    small_copies(gpu, host, strcmp(what, "one") == 0 ? 1 : strtol(what, NULL, 10));
  }
  MUST(cuMemcpyDtoH(host, gpu, 1));
  return host[0] == 7 ? EXIT_SUCCESS : EXIT_FAILURE;
}
