#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <gpuferry/detail/dlpack/tensor_operand.hpp>
#include <gpuferry/device_buffer.hpp>
#include <gpuferry/pinned_host_buffer.hpp>

namespace GPUFERRY_NAMESPACE::detail {

template <class Buffer>
concept exportable = std::same_as<Buffer, device_buffer<typename Buffer::value_type>> ||
    std::same_as<Buffer, pinned_host_buffer<typename Buffer::value_type>>;

/// A tensor over a buffer, with all that it points to. Its deleter destroys this.
template <managed_tensor Managed>
class exported_tensor {
 public:
  /// Describes the buffer, and does not own it yet.
  template <exportable Buffer>
  exported_tensor(Buffer& buffer, std::span<const std::int64_t> shape)
      : shape_{shape.begin(), shape.end()}, strides_(shape.size()) {
    const memory_ref memory = access::contents(buffer.span());
    lay_out(buffer.size());
    DLTensor& described = managed_.dl_tensor;
    described.data = memory.data;
    // Every consumer takes kDLCPU, and can learn from CUDA that the memory is pinned.
    described.device = {kDLCPU, 0};
    if constexpr (requires { buffer.device(); }) {
      described.device = {kDLCUDA, buffer.device().id()};
    }
    described.ndim = static_cast<int>(shape_.size());
    described.dtype = known_type<typename Buffer::value_type>();
    described.shape = shape_.data();
    described.strides = strides_.data();
    managed_.manager_ctx = this;
    managed_.deleter = [](Managed* self) {
      delete static_cast<exported_tensor*>(self->manager_ctx);
    };
#ifdef DLPACK_MAJOR_VERSION
    if constexpr (requires { managed_.version; }) {
      managed_.version = {DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION};
    }
#endif
    if (memory.owner != nullptr) {
      allow_untracked_use(*memory.owner);
    }
  }

  exported_tensor(const exported_tensor&) = delete;
  exported_tensor& operator=(const exported_tensor&) = delete;

  /// From now on the tensor's deleter owns this object, and a share of the buffer.
  [[nodiscard]] Managed* own(std::shared_ptr<const void> buffer) noexcept {
    buffer_ = std::move(buffer);
    return &managed_;
  }

 private:
  /// Row-major, over exactly `size` elements.
  void lay_out(std::size_t size) {
    std::int64_t elements = 1;
    for (std::size_t axis = shape_.size(); axis-- > 0;) {
      strides_[axis] = elements;
      if (shape_[axis] < 0 || __builtin_mul_overflow(elements, shape_[axis], &elements)) {
        throw_invalid_argument("gpuferry: the extent %jd of axis %zu is negative or too large",
                               std::intmax_t{shape_[axis]}, axis);
      }
    }
    if (static_cast<std::size_t>(elements) != size) {
      throw_invalid_argument("gpuferry: the tensor's shape has %jd elements, but the buffer %zu",
                             std::intmax_t{elements}, size);
    }
  }

  Managed managed_{};
  std::vector<std::int64_t> shape_;
  std::vector<std::int64_t> strides_;
  std::shared_ptr<const void> buffer_;
};

namespace adl_barrier {

struct tensor_deleter {
  template <managed_tensor Managed>
  void operator()(Managed* tensor) const noexcept {
    if (tensor->deleter != nullptr) {
      tensor->deleter(tensor);
    }
  }
};

}  // namespace adl_barrier

}  // namespace GPUFERRY_NAMESPACE::detail
