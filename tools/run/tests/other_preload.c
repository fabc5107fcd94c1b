// Another preloaded library, such as a tracer. It wraps a function of libc and one of the driver,
// and counts on RTLD_NEXT for each.

#define _GNU_SOURCE
#include <cuda.h>
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void* next(const char* name) {
  void* volatile found = dlsym(RTLD_NEXT, name);  // No tail call.
  return found;
}

int gethostname(char* name, size_t length) {
  int (*real)(char*, size_t) = NULL;
  void* const found = next("gethostname");
  memcpy(&real, &found, sizeof real);
  fputs(real == gethostname ? "other: found itself\n" : "other: gethostname\n", stderr);
  return real == gethostname ? -1 : real(name, length);
}

CUresult cuMemcpyDtoH_v2(void* dst, CUdeviceptr src, size_t size) {
  CUresult (*real)(void*, CUdeviceptr, size_t) = NULL;
  void* const found = next("cuMemcpyDtoH_v2");
  memcpy(&real, &found, sizeof real);
  fputs("other: cuMemcpyDtoH\n", stderr);
  return real(dst, src, size);
}
