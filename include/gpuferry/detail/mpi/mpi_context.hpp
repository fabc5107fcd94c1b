#pragma once

#include <atomic>
#include <optional>

#include <gpuferry/detail/mpi/group.hpp>

namespace gpuferry::detail::mpi_impl {

inline namespace shared_v1 {
/// The GPU whose memory a CUDA-aware MPI was last given.
[[gnu::visibility("default")]] inline std::atomic<const cuda_context*>&
last_given_to_mpi() noexcept {
  static std::atomic<const cuda_context*> last{nullptr};
  return last;
}
}  // namespace shared_v1

/// Makes a context current around MPI calls. A CUDA-aware MPI needs one in every call, even those
/// about host memory, since any call may move the data of a pending request.
class mpi_context {
 public:
  mpi_context(const group& ranks, const region& memory) noexcept {
    if (ranks.cuda_aware && memory.gpu != nullptr) {
      last_given_to_mpi() = memory.gpu;
    }
    if (memory.gpu != nullptr) {
      guard_.emplace(*memory.gpu);
    } else if (const cuda_context* const last = last_given_to_mpi();
               last != nullptr && last->alive()) {
      guard_.emplace(*last);
    }
  }

 private:
  std::optional<context_guard> guard_;
};

}  // namespace gpuferry::detail::mpi_impl
