#pragma once

// Decides which of PyTorch's tensors the library copies, and which go by PyTorch's own call.

#include <cstddef>
#include <tuple>

#include "batch.hpp"

namespace gpuferry_python {

/// What a call finds out about PyTorch's state, once it meets a tensor.
struct torch_state {
  pytorch& api = pytorch::get();
  bool is_intercepted = api.is_intercepted();
  bool is_grad_enabled = api.is_grad_enabled();

  [[nodiscard]] bool records_history_of(nb::handle tensor) const {
    return is_grad_enabled && pytorch::requires_grad(tensor);
  }

  /// As `read_if_plain`, for a source. PyTorch passes the names of its axes on.
  bool read_source_if_plain(nb::handle tensor, category kind, array& into,
                            DLDataType* type = nullptr) const {
    return read_if_plain(tensor, kind, into, type) && !api.has_names(tensor);
  }

  /// Describes a tensor if PyTorch's own call would do no more than copy its bytes.
  bool read_if_plain(nb::handle tensor, category kind, array& into,
                     DLDataType* type = nullptr) const {
    return kind == category::tensor && !is_intercepted && !records_history_of(tensor) &&
           api.locate(tensor, into, type) && api.is_plain(into) &&
           (has_few_axes(into) || into.is_dense());
  }
};

/// Whether PyTorch's call does all that the library's would. It cannot keep a graph's host memory
/// alive, and reads pageable memory without waiting for the library's queued writes.
inline bool may_leave_to_torch(int device, const call_options& options) {
  if (!options.are_usual() || held_operands::all().may_write()) {
    return false;
  }
  const stream_name stream = pytorch::get().current_stream(device);
  bool captured = false;
  if (stream.handle != legacy_stream) {
    without_gil([&] { captured = is_capturing(stream); });
  }
  return !captured;
}

/// Only PyTorch's call can tell its pinned allocator of a copy at no cost. `find_pinned` must have
/// seen the tensor.
inline bool is_pinned_by_torch(const array& tensor) {
  return tensor.pinned && pytorch::get().owns_memory(tensor.object);
}

/// Whether nothing is quicker than PyTorch's call for one dense tensor that crosses the host's
/// link. `on_host` is null for a tensor that the call makes.
inline bool is_quickest_by_torch(std::size_t bytes, array* on_host, int device,
                                 const call_options& options) {
  constexpr std::size_t workers_are_quicker_from = std::size_t{4} << 20;
  if (!may_leave_to_torch(device, options)) {
    return false;
  }
  if (on_host == nullptr) {
    return options.non_blocking || bytes < workers_are_quicker_from;
  }
  const bool needs_holding = options.non_blocking && !pytorch::get().owns_memory(on_host->object);
  if (bytes >= workers_are_quicker_from || needs_holding) {
    without_gil([&] { find_pinned({on_host, 1}); });
  }
  return on_host->pinned ? !needs_holding : bytes < workers_are_quicker_from;
}

/// The short way for one pair across the host's link. False if it has done nothing.
inline bool copied_by_torch(nb::handle dst, nb::handle src, const call_options& options) {
  if (category_of(dst) != category::tensor || category_of(src) != category::tensor) {
    return false;
  }
  const pytorch& torch = pytorch::get();
  array to{dst};
  array from{src};
  if (!torch.locate(dst, to) || !torch.locate(src, from) ||
      (to.device == host) == (from.device == host) || !to.has_shape_of(from) ||
      !is_flat(to, from)) {
    return false;
  }
  auto [on_host, on_gpu] = to.device == host ? std::tie(to, from) : std::tie(from, to);
  if (!is_quickest_by_torch(on_host.bytes(), &on_host, on_gpu.device, options) ||
      (options.non_blocking && (torch.is_intercepted() || !torch.is_plain(on_gpu)))) {
    return false;
  }
  if (!options.non_blocking) {
    torch.copy(dst, src);
    return true;
  }
  torch.copy(dst, src, nb::bool_{true});
  submission::follow_torch(options, on_gpu);
  return true;
}

}  // namespace gpuferry_python
