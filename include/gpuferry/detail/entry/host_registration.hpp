#pragma once

#include <memory>

#include <gpuferry/detail/describe.hpp>
#include <gpuferry/detail/entry/linkage.hpp>
#include <gpuferry/host_registration.hpp>

namespace gpuferry {

[[gnu::cold, gnu::noinline]] GPUFERRY_DETAIL_ENTRY void host_registration::acquire(
    const detail::memory_ref& given, bool may_be_read_only) try {
  using namespace detail;  // NOLINT(google-build-using-namespace)
  if (given.bytes == 0) {
    return;
  }
  process_state& state = process();
  const detail::operand memory = describe(given, "range", nullptr, state);
  if (!memory.on_host()) {
    throw_invalid_argument("it is not host memory, but in %s", location_of(memory).c_str());
  }
  if (memory.kind == memory_kind::pinned) {
    return;
  }
  const cuda_context& context = state.contexts.any();
  const auto block = std::make_shared<allocation>(origin::registered, memory.bytes, context);
  block->data = memory.data;
  state.memory.allocate_with_retry(may_free::yes, heap::host, [&] {
    CUresult result = pin(memory.data, memory.bytes, context);
    if (result == CUDA_ERROR_INVALID_VALUE && may_be_read_only) {
      result = pin(memory.data, memory.bytes, context, CU_MEMHOSTREGISTER_READ_ONLY);
    }
    if (result == CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED) {
      throw_invalid_argument(
          "part of the range is already registered; copy it as it is, or register the rest");
    }
    check(result, "cuMemHostRegister");
  });
  source_ = &state.memory;
  block_ = source_->index.add(block);
} catch (const error&) {
  detail::rethrow_from("registering %zu bytes of host memory", given.bytes);
}

[[gnu::cold, gnu::noinline]] GPUFERRY_DETAIL_ENTRY void host_registration::release() noexcept {
  if (!detail::may_clean_up()) {
    return;
  }
  const std::shared_ptr<detail::allocation> block = source_->index.remove(*block_);
  block->uses.wait();
  detail::unpin(block->data, *block->context);
}

}  // namespace gpuferry
