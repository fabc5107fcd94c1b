#pragma once

// `to`: allocates the results for a nest's arrays, and fills them as one batch.

#include <cstddef>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "batch.hpp"

namespace gpuferry_python {

/// Hands out pinned memory for downloads. Small ones share a buffer, since pinning is slow.
class pinned_results {
 public:
  struct part {
    nb::object memory;
    std::size_t offset;

    [[nodiscard]] std::byte* data() const {
      return nb::inst_ptr<pinned_memory>(memory)->data() + offset;
    }
  };

  /// Call it for every size before the first `take`.
  void expect(std::size_t bytes) noexcept {
    expected_ += bytes < own_buffer_from ? padded(bytes) : 0;
  }

  part take(std::size_t bytes, int device) {
    if (bytes >= own_buffer_from) {
      return {make_pinned(bytes, device), 0};
    }
    if (padded(bytes) > room_) {
      room_ = std::clamp(expected_, padded(bytes), 2 * own_buffer_from);
      shared_ = {make_pinned(room_, device), 0};
    }
    expected_ -= std::min(expected_, padded(bytes));
    room_ -= padded(bytes);
    return {shared_.memory, std::exchange(shared_.offset, shared_.offset + padded(bytes))};
  }

 private:
  static constexpr std::size_t own_buffer_from = std::size_t{1} << 20;

  static std::size_t padded(std::size_t bytes) noexcept { return gf::detail::round_up(bytes, 64); }

  std::size_t expected_ = 0;
  std::size_t room_ = 0;
  part shared_{};
};

class move_call {
 public:
  move_call(int device, nb::handle dtype, const nb::tuple& keywords)
      : device_{device}, dtype_{dtype}, keywords_{keywords}, options_{keywords} {}

  nb::object run(nb::object nest) {
    add(std::move(nest), {});
    // What Python moves comes first, so that it need not wait for the rest.
    if (handed_.size() != 0) {
      static from_package move_whole{"gpuferry._framework_moves", "move_all"};
      by_python_ = move_whole(handed_, device_, dtype_, keywords_);
    }
    if (!arrays_.empty()) {
      move_arrays();
    }
    std::size_t next = 0;
    return rebuild(next);
  }

 private:
  struct entry {
    enum class source { itself, container, array, python };

    node object;
    source from = source::itself;
    std::size_t index = 0;  ///< In `arrays_` or `handed_`.
  };

  /// What belongs to each of `arrays_`.
  struct result {
    places::place at;
    DLDataType type;      ///< Of a tensor.
    std::size_t tied_to;  ///< The first array with this memory, which may be this one.
    nb::object moved{};
  };

  /// From these amounts, a download of tensors gains from the library's pinned memory. That is
  /// pinned several times as quickly as PyTorch's, but its reuse waits for the GPU.
  static constexpr std::size_t many_tensors = 32;
  static constexpr std::size_t many_bytes = std::size_t{64} << 20;

  torch_state& torch() { return torch_ ? *torch_ : torch_.emplace(); }

  void add(nb::object object, const places::place& at) {
    using enum node::role;
    const std::size_t own = entries_.size();
    const node& found = entries_.emplace_back(entry{{std::move(object), true}}).object;
    if (found.is == container) {
      entries_[own].from = entry::source::container;
      const std::size_t number = names_.add_container(found, at);
      const std::size_t count = found.size();
      for (std::size_t index = 0; index < count; ++index) {
        add(entries_[own].object.value(index), {number, index});
      }
    } else if (own == 0 &&
               (PyBytes_Check(found.self.ptr()) || PyByteArray_Check(found.self.ptr()))) {
      add_array(entries_[own], at);
    } else if (found.is == whole ||
               (found.is == array && (!dtype_.is_none() || found.kind == category::jax))) {
      hand_over(entries_[own], at);
    } else if (found.is == array) {
      add_array(entries_[own], at);
    }
  }

  void hand_over(entry& leaf, const places::place& at) {
    const auto [known, is_new] = handed_at_.emplace(leaf.object.self.ptr(), handed_.size());
    if (is_new) {
      handed_.append(nb::make_tuple(leaf.object.self, names_.key(at)));
    }
    leaf.from = entry::source::python;
    leaf.index = known->second;
  }

  void add_array(entry& leaf, const places::place& at) {
    const nb::handle object = leaf.object.self;
    array found{object};
    DLDataType type{};
    if (!is_torch(leaf.object.kind)) {
      found = describe(object, [&] { return "array" + names_.text(at); });
    } else if (!torch().read_if_plain(object, leaf.object.kind, found, &type)) {
      return hand_over(leaf, at);
    }
    if (found.device != device_) {
      leaf.from = entry::source::array;
      leaf.index = arrays_.size();
      results_.push_back({at, type, first_with_memory_of(found)});
      arrays_.push_back(std::move(found));
    }
  }

  /// Equal views are tied, and in PyTorch also a weight and its transpose.
  std::size_t first_with_memory_of(const array& next) {
    if (entries_.size() == 1) {
      return 0;
    }
    for (auto [each, end] = by_address_.equal_range(next.data); each != end; ++each) {
      const array& earlier = arrays_[each->second];
      if (earlier.kind == next.kind &&
          (earlier.is_same_view(next) ||
           (next.kind == framework::torch && earlier.dtype.is(next.dtype) &&
            earlier.bytes() == next.bytes() && earlier.is_dense() && next.is_dense()))) {
        return each->second;
      }
    }
    if (next.bytes() != 0) {
      by_address_.emplace(next.data, arrays_.size());
    }
    return arrays_.size();
  }

  void move_arrays() {
    const bool may_leave = may_leave_some_to_torch();
    if (device_ == host) {
      prepare_download();
    }
    batch own{names_};
    own.reserve(arrays_.size());
    std::vector<array> left_to_torch;
    for (std::size_t index = 0; index < arrays_.size(); ++index) {
      const array& src = arrays_[index];
      result& made = results_[index];
      if (made.tied_to != index) {
        made.moved = tie(src, made.tied_to);
      } else if (may_leave && goes_by_torch(src)) {
        made.moved = torch().api.to(src.object, torch().api.device(device_), nb::none(),
                                    nb::bool_{options_.non_blocking});
        left_to_torch.push_back(src);
      } else {
        made.moved = allocate(src, made.type);
        own.add(describe_new(made.moved, src), array{src}, made.at);
      }
    }
    own.run(options_);
    if (!left_to_torch.empty() && device_ == host && options_.non_blocking) {
      submission{options_, {}, left_to_torch}.follow_torch();
    }
  }

  bool may_leave_some_to_torch() {
    const auto tensor = std::ranges::find(arrays_, framework::torch, &array::kind);
    return tensor != arrays_.end() && (arrays_.size() == 1 || options_.non_blocking) &&
           may_leave_to_torch(arrays_, device_ != host ? device_ : tensor->device, options_);
  }

  bool goes_by_torch(const array& src) {
    if (src.kind != framework::torch || !src.is_dense()) {
      return false;
    }
    if (device_ == host) {
      return options_.non_blocking ? !pins_tensors_ : src.bytes() < quicker_than_torch_from;
    }
    return src.device == host && is_left_to_torch(src, options_, arrays_.size() == 1);
  }

  void prepare_download() {
    std::size_t bytes = 0;
    for (const array& each : arrays_) {
      pinned_.expect(each.bytes());
      bytes += each.bytes();
    }
    pins_tensors_ = arrays_.size() >= many_tensors || (arrays_.size() > 1 && bytes >= many_bytes);
    const stream_name stream = submission{options_, {}, arrays_}.stream();
    bool captured = false;
    if (!options_.non_blocking && stream.handle != legacy_stream) {
      without_gil([&] { captured = is_capturing(stream); });
    }
    if (captured) {
      throw gf::invalid_argument{
          "gpuferry: the stream is capturing a graph, so nothing can be brought to the host yet; "
          "pass non_blocking=True, or copy into pinned memory"};
    }
  }

  nb::object tie(const array& src, std::size_t first) {
    const nb::object& moved = results_[first].moved;
    if (src.kind != framework::torch || src.object.is(arrays_[first].object)) {
      return moved;
    }
    const auto unit = static_cast<std::int64_t>(src.itemsize);
    return torch().api.detach(
        src.is_same_view(arrays_[first])
            ? moved
            : moved.attr("as_strided")(tuple_of(src.extents()), tuple_of(src.strides(), unit)));
  }

  nb::object allocate(const array& src, DLDataType type) {
    static from_package empty_on_host{"numpy", "ndarray"};
    static from_package own_array{"gpuferry._array", "DeviceArray"};
    static from_package numpy_dtype{"gpuferry._dtypes", "numpy_dtype"};
    static from_package empty_on_gpu{"gpuferry._framework_moves", "empty_on_gpu"};
    const bool pins = device_ == host && options_.non_blocking && src.bytes() != 0;
    if (src.kind == framework::torch) {
      return allocate_tensor(src, type, pins);
    }
    const bool is_typed =
        src.kind == framework::numpy || src.kind == framework::own || src.kind == framework::cupy;
    const nb::object dtype = is_typed ? dtype_of(src.object) : numpy_dtype(src.dtype);
    const nb::tuple shape = tuple_of(src.extents());
    if (pins) {
      const pinned_results::part part = pinned_.take(src.bytes(), src.device);
      return empty_on_host(shape, dtype, part.memory, part.offset);
    }
    if (device_ == host) {
      return empty_on_host(shape, dtype);
    }
    return src.kind == framework::numpy || src.kind == framework::own
               ? own_array(shape, dtype, device_)
               : empty_on_gpu(src.object, shape, dtype, device_);
  }

  nb::object allocate_tensor(const array& src, DLDataType type, bool pins) {
    pytorch& api = torch().api;
    if (pins && pins_tensors_ && src.is_dense()) {
      const pinned_results::part part = pinned_.take(src.bytes(), src.device);
      const array layout{
          .object = {}, .data = part.data(), .itemsize = src.itemsize, .axes = src.axes};
      return api.from_dlpack(export_tensor<DLManagedTensor>(layout, type, part.memory));
    }
    if (pins) {
      return api.empty_like(src.object, nb::arg("device") = api.device(host),
                            nb::arg("pin_memory") = true);
    }
    return api.empty_like(src.object, nb::arg("device") = api.device(device_));
  }

  array describe_new(nb::handle made, const array& src) {
    array found{made};
    if (src.kind != framework::torch || !torch().api.locate(made, found)) {
      found = describe(made, [] { return "new array"; });
    }
    found.is_new = true;
    return found;
  }

  nb::object rebuild(std::size_t& next) const {
    const entry& own = entries_[next++];
    if (own.from == entry::source::array) {
      return results_[own.index].moved;
    }
    if (own.from == entry::source::python) {
      return by_python_[own.index];
    }
    if (own.from == entry::source::itself) {
      return own.object.self;
    }
    nb::list values;
    for (std::size_t left = own.object.size(); left != 0; --left) {
      values.append(rebuild(next));
    }
    return own.object.with(values);
  }

  int device_;
  nb::handle dtype_;
  const nb::tuple& keywords_;
  call_options options_;
  places names_;
  std::vector<entry> entries_;  ///< Each container comes just before its contents.
  std::vector<array> arrays_;
  std::vector<result> results_;
  std::unordered_multimap<const std::byte*, std::size_t> by_address_;
  nb::list handed_;
  std::unordered_map<PyObject*, std::size_t> handed_at_;
  nb::object by_python_;
  pinned_results pinned_;
  bool pins_tensors_ = false;
  std::optional<torch_state> torch_;
};

}  // namespace gpuferry_python
