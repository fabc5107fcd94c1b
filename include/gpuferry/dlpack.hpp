#pragma once

/// \file
/// DLPack tensors as operands of `copy`, and buffers exported as tensors.
///
/// It needs `<dlpack/dlpack.h>`, version 0.6 or later, unless you have included another copy of
/// that header first. `gpuferry.hpp` does not include it.
///
/// **Element types.** The variable template `dlpack_type<T>` gives the `DLDataType` of the
/// integers, `bool`, `std::byte`, `float`, `double`, `__half`, `__nv_bfloat16`, `std::complex` and,
/// for vector types, `std::array`. Specialise it for other types.

#include <gpuferry/version.hpp>

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include <gpuferry/detail/dlpack/exported_tensor.hpp>
#include <gpuferry/detail/dlpack/tensor_operand.hpp>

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

/// A strided `copy` with a tensor, which it borrows, on one side or both.
///
/// The other operand may be a tensor, a strided or untyped view, or a contiguous range in row-major
/// order. The data types must be equal, `lanes` included. A contiguous range of `std::byte` matches
/// any type, and an `untyped_view` any type of its element size.
///
/// A tensor may be in CPU, pinned, CUDA or managed memory. It may be empty, and have a
/// `byte_offset` and null or negative strides. A source may be broadcast, with strides of 0.
///
/// **Throws** as a strided `copy` does. It also throws `invalid_argument` for another kind of
/// device, another major version of DLPack, different data types, elements that are not whole
/// bytes, and a read-only destination.
template <class Dst, class Src>
requires detail::tensor_pair<Dst, Src>
void copy(Dst&& dst, Src&& src, stream_ref stream, const copy_options& options = {}) {
  detail::with_plain_operands(
      std::forward<Dst>(dst), std::forward<Src>(src),
      [&]<class... R>(R&&... both) { gpuferry::copy(std::forward<R>(both)..., stream, options); });
}

/// Returns the route that this `copy` would take; see the contiguous `explain`.
template <class Dst, class Src>
requires detail::tensor_pair<Dst, Src> route explain(Dst&& dst, Src&& src, stream_ref stream,
                                                     const copy_options& options = {}) {
  return detail::with_plain_operands(
      std::forward<Dst>(dst), std::forward<Src>(src), [&]<class... R>(R&&... both) {
        return gpuferry::explain(std::forward<R>(both)..., stream, options);
      });
}

/// The same without a stream, on the assumption that no graph is being captured.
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

/// Exports a device or pinned buffer as a row-major tensor that shares ownership of it.
///
/// `to_dlpack<DLManagedTensorVersioned>` gives the newer structure.
///
/// It does not synchronize. Before the consumer starts, wait for your own work on the buffer, a
/// stream-ordered allocation included.
///
/// **Lifetime.** Device memory is not freed while the consumer's kernels are running. To ensure
/// that for a buffer from a memory resource, the deleter synchronizes the device. A pinned buffer
/// is exported as `kDLCPU`, and the consumer must keep the tensor alive during its own transfers.
///
/// **Throws** `invalid_argument` if the pointer is null, or `shape` does not have exactly the
/// buffer's number of elements.
template <class Managed = DLManagedTensor, detail::exportable Buffer>
[[nodiscard]] tensor_ptr<Managed> to_dlpack(const std::shared_ptr<Buffer>& buffer,
                                            const std::vector<std::int64_t>& shape) {
  if (!buffer) {
    detail::throw_invalid_argument("gpuferry: the buffer to export is a null pointer");
  }
  return tensor_ptr<Managed>{(new detail::exported_tensor<Managed>{*buffer, shape})->own(buffer)};
}

/// The same for a tensor that takes ownership of the buffer. If it throws, the buffer is unchanged.
template <class Managed = DLManagedTensor, detail::exportable Buffer>
[[nodiscard]] tensor_ptr<Managed> to_dlpack(Buffer&& buffer,
                                            const std::vector<std::int64_t>& shape) {
  auto made = std::make_unique<detail::exported_tensor<Managed>>(buffer, shape);
  auto owner = std::make_shared<Buffer>(std::forward<Buffer>(buffer));
  return tensor_ptr<Managed>{made.release()->own(std::move(owner))};
}

/// The same for a one-dimensional tensor that shares the buffer.
template <class Managed = DLManagedTensor, detail::exportable Buffer>
[[nodiscard]] tensor_ptr<Managed> to_dlpack(const std::shared_ptr<Buffer>& buffer) {
  const auto size = static_cast<std::int64_t>(buffer ? buffer->size() : 0);
  return gpuferry::to_dlpack<Managed>(buffer, {size});
}

/// The same for a one-dimensional tensor that takes ownership of the buffer.
template <class Managed = DLManagedTensor, detail::exportable Buffer>
[[nodiscard]] tensor_ptr<Managed> to_dlpack(Buffer&& buffer) {
  const auto size = static_cast<std::int64_t>(buffer.size());
  return gpuferry::to_dlpack<Managed>(std::forward<Buffer>(buffer), {size});
}

}  // namespace GPUFERRY_NAMESPACE
