#pragma once

#include <memory>
#include <type_traits>
#include <utility>

#include <gpuferry/detail/describe.hpp>
#include <gpuferry/operand.hpp>

namespace gpuferry {

/// Pins existing host memory for a scope, so that its copies run as from a `pinned_host_buffer`.
/// Memory that is already pinned is left as it is. The memory is the caller's to free next, so the
/// destructor, unlike any other here, blocks until the copies that use it are over.
class host_registration {
 public:
  host_registration() = default;

  template <copy_operand R>
  // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): a registration is no copy_operand.
  explicit host_registration(R&& memory) {
    static_assert(!detail::temporary_container<R>,
                  "gpuferry: a temporary container would be freed while it is registered");
    acquire(detail::refer_to<R>(memory), std::is_const_v<detail::element_t<R>>);
  }

  host_registration(host_registration&& other) noexcept
      : block_{std::exchange(other.block_, nullptr)}, source_{other.source_} {}

  host_registration& operator=(host_registration&& other) noexcept {
    host_registration taken{std::move(other)};
    std::swap(block_, taken.block_);
    std::swap(source_, taken.source_);
    return *this;
  }

  [[gnu::noinline]] ~host_registration() {
    if (block_ != nullptr && detail::may_clean_up()) {
      release();
    }
  }

 private:
  [[gnu::cold, gnu::noinline]] void acquire(const detail::memory_ref& given,
                                            bool may_be_read_only) try {
    using namespace detail;  // NOLINT(google-build-using-namespace)
    if (given.bytes == 0) {
      return;
    }
    process_state& state = process();
    const detail::operand memory = describe(given, "range", nullptr, state);
    if (!memory.on_host()) {
      refuse("it is not host memory, but in %s", place_of(memory).c_str());
    }
    if (memory.kind == memory_kind::pinned) {
      return;
    }
    const context& home = state.contexts.any();
    const auto block = std::make_shared<allocation>(origin::registered, memory.bytes, home);
    block->data = memory.data;
    state.memory.retrying(may_free::yes, heap::host, [&] {
      CUresult result = pin(memory.data, memory.bytes, home);
      if (result == CUDA_ERROR_INVALID_VALUE && may_be_read_only) {
        result = pin(memory.data, memory.bytes, home, CU_MEMHOSTREGISTER_READ_ONLY);
      }
      if (result == CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED) {
        refuse("part of the range is already registered; copy it as it is, or register the rest");
      }
      check(result, "cuMemHostRegister");
    });
    source_ = &state.memory;
    block_ = source_->index.add(block);
  } catch (const error&) {
    detail::rethrow_from("registering %zu bytes of host memory", given.bytes);
  }

  [[gnu::cold, gnu::noinline]] void release() noexcept {
    const std::shared_ptr<detail::allocation> block = source_->index.remove(*block_);
    block->uses.wait();
    detail::unpin(block->data, *block->home);
  }

  detail::allocation* block_ = nullptr;
  detail::heap* source_ = nullptr;
};

}  // namespace gpuferry
