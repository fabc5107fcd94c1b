// A program that uses the driver and nothing else.

#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void expect(int holds, const char* text, int line) {
  if (holds) return;
  fprintf(stderr, "line %d: not so: %s\n", line, text);
  exit(EXIT_FAILURE);
}

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define MUST(call) expect((call) == CUDA_SUCCESS, #call, __LINE__)

static CUdevice start(void) {
  int count = 0;
  EXPECT(cuDeviceGetCount(&count) == CUDA_ERROR_NOT_INITIALIZED);
  const char* text = NULL;
  MUST(cuGetErrorName(CUDA_ERROR_OUT_OF_MEMORY, &text));
  EXPECT(strcmp(text, "CUDA_ERROR_OUT_OF_MEMORY") == 0);
  MUST(cuGetErrorString(CUDA_ERROR_OUT_OF_MEMORY, &text));
  EXPECT(strcmp(text, "out of memory") == 0);

  void* found = NULL;
  CUresult (*init)(unsigned) = NULL;
  MUST(cuGetProcAddress("cuInit", &found, 12000, CU_GET_PROC_ADDRESS_DEFAULT, NULL));
  memcpy(&init, &found, sizeof init);
  MUST(init(0));
  MUST(cuInit(0));

  CUdevice device = 0;
  MUST(cuDeviceGetCount(&count));
  EXPECT(cuDeviceGet(&device, count) == CUDA_ERROR_INVALID_DEVICE);
  MUST(cuDeviceGet(&device, count - 1));
  return device;
}

static int has_primary(CUdevice device) {
  unsigned flags = 0;
  int active = 0;
  MUST(cuDevicePrimaryCtxGetState(device, &flags, &active));
  return active;
}

static CUcontext current(void) {
  CUcontext context = NULL;
  MUST(cuCtxGetCurrent(&context));
  return context;
}

static void stack_contexts(CUdevice device, CUcontext primary) {
  CUcontext own = NULL;
#if CUDA_VERSION >= 13000
  MUST(cuCtxCreate(&own, NULL, 0, device));
#else
  MUST(cuCtxCreate(&own, 0, device));
#endif
  MUST(cuCtxPushCurrent(primary));
  CUcontext popped = NULL;
  MUST(cuCtxPopCurrent(&popped));
  EXPECT(popped == primary && current() == own);
  MUST(cuCtxDestroy(own));
  EXPECT(current() == primary);
}

static void move_words(void) {
  enum { count = 1024, half = count / 2 * sizeof(unsigned), whole = 2 * half, filler = 7 };
  unsigned words[count];
  for (unsigned i = 0; i < count; ++i) words[i] = i;

  CUdeviceptr first = 0;
  CUdeviceptr second = 0;
  void* pinned = NULL;
  CUstream stream = NULL;
  CUevent done = NULL;
  MUST(cuMemAlloc(&first, whole));
  MUST(cuMemAlloc(&second, whole));
  MUST(cuMemAllocHost(&pinned, whole));
  MUST(cuStreamCreate(&stream, CU_STREAM_DEFAULT));
  MUST(cuEventCreate(&done, CU_EVENT_DEFAULT));

  MUST(cuMemcpyHtoD(first, words, whole));
  MUST(cuMemsetD32(second, filler, count));
  MUST(cuMemcpyDtoDAsync(second, first + half, half, stream));
  MUST(cuMemcpyDtoHAsync(pinned, second, whole, stream));
  MUST(cuEventRecord(done, stream));
  MUST(cuEventSynchronize(done));
  MUST(cuMemcpyDtoH(words, second, whole));
  EXPECT(memcmp(words, pinned, whole) == 0);
  for (unsigned i = 0; i < count; ++i) EXPECT(words[i] == (i < count / 2 ? count / 2 + i : filler));

  MUST(cuEventDestroy(done));
  MUST(cuStreamDestroy(stream));
  MUST(cuMemFreeHost(pinned));
  MUST(cuMemFree(second));
  MUST(cuMemFree(first));
}

int main(void) {
  const CUdevice device = start();
  CUdeviceptr address = 0;
  EXPECT(cuMemAlloc(&address, 1) == CUDA_ERROR_INVALID_CONTEXT);
  EXPECT(!has_primary(device));

  CUcontext primary = NULL;
  MUST(cuDevicePrimaryCtxRetain(&primary, device));
  MUST(cuDevicePrimaryCtxRetain(&primary, device));
  MUST(cuCtxPushCurrent(primary));
  stack_contexts(device, primary);
  move_words();
  MUST(cuCtxSetCurrent(NULL));
  EXPECT(current() == NULL);

  MUST(cuDevicePrimaryCtxRelease(device));
  EXPECT(has_primary(device));
  MUST(cuDevicePrimaryCtxRelease(device));
  EXPECT(!has_primary(device));
  return EXIT_SUCCESS;
}
