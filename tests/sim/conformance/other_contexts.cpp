#include <optional>

#include "sim/conformance/plain_cuda.hpp"
#include "support/foreign_context.hpp"

namespace conformance {

using gpuferry_test::foreign_context;

namespace {

CUresult status_of(CUcontext context) {
  unsigned long long id = 0;
  return DRIVER(cuCtxGetId)(context, &id);
}

}  // namespace

TEST_CASE_METHOD(on_gpu_0, "a registration ends with its context, unless that is green") {
  const bool green = GENERATE(false, true);
  if (green && !foreign_context::can_be_green()) SKIP_TEST("needs green contexts");
  std::vector<char> host(page);
  CUcontext gone = nullptr;
  {
    const foreign_context other{0, green};
    gone = other.get();
    other.while_current(
        [&] { must(cudaHostRegister(host.data(), page, cudaHostRegisterPortable)); });
  }
  CHECK(status_of(gone) == CUDA_ERROR_CONTEXT_IS_DESTROYED);
  CHECK(gpuferry_test::memory_type(host.data()) ==
        (green ? cudaMemoryTypeHost : cudaMemoryTypeUnregistered));
  if (green) must(cudaHostUnregister(host.data()));
}

TEST_CASE_METHOD(on_gpu_0, "only a green context's stream takes the primary context's events") {
  const bool green = GENERATE(false, true);
  if (green && !foreign_context::can_be_green()) SKIP_TEST("needs green contexts");
  CUevent mark = nullptr;
  must(DRIVER(cuEventCreate)(&mark, CU_EVENT_DISABLE_TIMING));
  {
    const foreign_context other{0, green};
    CHECK(DRIVER(cuEventRecord)(mark, other.stream()) ==
          (green ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE));
  }
  must(DRIVER(cuEventSynchronize)(mark));
  must(DRIVER(cuEventDestroy)(mark));
}

}  // namespace conformance
