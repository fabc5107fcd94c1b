#pragma once

#include <gpuferry/version.hpp>

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include <gpuferry/detail/dlpack/exported_tensor.hpp>
#include <gpuferry/detail/dlpack/tensor_operand.hpp>

// DLPack tensors as operands, and buffers as tensors. It needs dlpack.h, of version 0.6 or later.
namespace GPUFERRY_NAMESPACE {

/// A `DLTensor`, `DLManagedTensor` or `DLManagedTensorVersioned` on the CPU or a CUDA GPU.
template <class R>
concept tensor_operand = detail::tensor<R>;

namespace detail {

template <class R>
concept any_operand = tensor_operand<R> || flat_or_strided<R> || untyped<R>;

template <class Dst, class Src>
concept tensor_pair = any_operand<Dst> && any_operand<Src> &&
    (tensor_operand<Dst> || tensor_operand<Src>);

}  // namespace detail

/// A strided `copy` with a tensor, which it borrows, on one side or both. The element types must
/// be equal, but a flat range of `std::byte` holds the elements of any, and an `untyped_view` those
/// of its element size.
template <class Dst, class Src>
requires detail::tensor_pair<Dst, Src>
void copy(Dst&& dst, Src&& src, stream_ref stream, const copy_options& options = {}) {
  detail::with_plain_operands(
      std::forward<Dst>(dst), std::forward<Src>(src),
      [&]<class... R>(R&&... both) { gpuferry::copy(std::forward<R>(both)..., stream, options); });
}

template <class Dst, class Src>
requires detail::tensor_pair<Dst, Src> route explain(Dst&& dst, Src&& src, stream_ref stream,
                                                     const copy_options& options = {}) {
  return detail::with_plain_operands(
      std::forward<Dst>(dst), std::forward<Src>(src), [&]<class... R>(R&&... both) {
        return gpuferry::explain(std::forward<R>(both)..., stream, options);
      });
}

template <class Dst, class Src>
requires detail::tensor_pair<Dst, Src> route explain(Dst&& dst, Src&& src,
                                                     const copy_options& options = {}) {
  return detail::with_plain_operands(std::forward<Dst>(dst), std::forward<Src>(src),
                                     [&]<class... R>(R&&... both) {
                                       return gpuferry::explain(std::forward<R>(both)..., options);
                                     });
}

/// Owns a managed tensor of any producer, and calls its deleter. `release()` hands it on.
template <class Managed = DLManagedTensor>
using tensor_ptr = std::unique_ptr<Managed, detail::adl_barrier::tensor_deleter>;

/// A row-major tensor that shares the buffer. It orders nothing: before the consumer's work, wait
/// for your own, a stream-ordered allocation included.
template <class Managed = DLManagedTensor, detail::exportable Buffer>
[[nodiscard]] tensor_ptr<Managed> to_dlpack(const std::shared_ptr<Buffer>& buffer,
                                            const std::vector<std::int64_t>& shape) {
  if (!buffer) {
    detail::throw_invalid_argument("gpuferry: the buffer to export is a null pointer");
  }
  return tensor_ptr<Managed>{(new detail::exported_tensor<Managed>{*buffer, shape})->own(buffer)};
}

/// The same for a tensor that takes the buffer over. If it throws, the buffer is as it was.
template <class Managed = DLManagedTensor, detail::exportable Buffer>
[[nodiscard]] tensor_ptr<Managed> to_dlpack(Buffer&& buffer,
                                            const std::vector<std::int64_t>& shape) {
  auto made = std::make_unique<detail::exported_tensor<Managed>>(buffer, shape);
  auto owner = std::make_shared<Buffer>(std::forward<Buffer>(buffer));
  return tensor_ptr<Managed>{made.release()->own(std::move(owner))};
}

// The same with one dimension.

template <class Managed = DLManagedTensor, detail::exportable Buffer>
[[nodiscard]] tensor_ptr<Managed> to_dlpack(const std::shared_ptr<Buffer>& buffer) {
  const auto size = static_cast<std::int64_t>(buffer ? buffer->size() : 0);
  return gpuferry::to_dlpack<Managed>(buffer, {size});
}

template <class Managed = DLManagedTensor, detail::exportable Buffer>
[[nodiscard]] tensor_ptr<Managed> to_dlpack(Buffer&& buffer) {
  const auto size = static_cast<std::int64_t>(buffer.size());
  return gpuferry::to_dlpack<Managed>(std::forward<Buffer>(buffer), {size});
}

}  // namespace GPUFERRY_NAMESPACE
