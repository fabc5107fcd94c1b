// A plugin that loads the driver itself, with a variable and a stub named after its functions.

#include <dlfcn.h>
#include <string.h>

int (*cuCtxSynchronize)(void);

static void find(void* into, const char* name) {
  void* const found = dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
  memcpy(into, &found, sizeof found);
}

int cuMemFreeHost(void* memory) {
  int (*real)(void*) = NULL;
  find(&real, "cuMemFreeHost");
  return real(memory);
}

int has_driver_after_stub(void) {
  cuMemFreeHost(NULL);
  return dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD) != NULL;
}

int synchronize_by_variable(void) {
  int (*start)(unsigned) = NULL;
  find(&start, "cuInit");
  start(0);
  find(&cuCtxSynchronize, "cuCtxSynchronize");
  return cuCtxSynchronize();
}
