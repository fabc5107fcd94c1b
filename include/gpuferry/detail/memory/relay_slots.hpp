#pragma once

#include <atomic>
#include <cstddef>

#include <gpuferry/detail/cuda/capture.hpp>
#include <gpuferry/detail/cuda/context.hpp>

namespace gpuferry::detail {

/// A ring's slots on a helper GPU, counted in `total`. The destructor blocks behind queued work.
class relay_buffer {
 public:
  relay_buffer(std::size_t bytes, const cuda_context& context, std::atomic<std::size_t>& total)
      : bytes_{bytes}, context_{&context}, total_{&total} {
    const context_guard guard{context};
    const relaxed_capture relaxed;
    driver().allocate(&address_, bytes);
    total += bytes;
  }

  relay_buffer(const relay_buffer&) = delete;
  relay_buffer& operator=(const relay_buffer&) = delete;

  ~relay_buffer() {
    if (context_->alive()) {
      const context_guard guard{*context_};
      const relaxed_capture relaxed;
      driver().free.attempt(address_);
    }
    *total_ -= bytes_;
  }

  [[nodiscard]] std::byte* data() const noexcept { return as_pointer(address_); }
  [[nodiscard]] bool serves(std::size_t bytes, const cuda_context& context) const noexcept {
    return context_ == &context && bytes_ >= bytes;
  }

 private:
  CUdeviceptr address_ = 0;
  std::size_t bytes_;
  const cuda_context* context_;
  std::atomic<std::size_t>* total_;
};

}  // namespace gpuferry::detail
