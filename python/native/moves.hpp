#pragma once

// `to`: allocates the results for a nest's arrays, and fills them as one batch.

#include <cstddef>
#include <memory_resource>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "pinned_results.hpp"
#include "torch_or_library.hpp"

namespace gpuferry_python {

inline from_package numpy_array{"numpy", "ndarray"};

class move_call {
 public:
  move_call(int device, nb::handle dtype, const nb::tuple& keywords)
      : device_{device}, dtype_{dtype}, keywords_{keywords}, options_{keywords} {}

  nb::object run(nb::object nest) {
    if (nb::object moved = moved_by_torch(nest); moved.is_valid()) {
      return moved;
    }
    add(std::move(nest), {});
    // What Python moves comes first, so that it need not wait for the rest.
    if (!handed_.empty()) {
      static from_package move_whole{"gpuferry._framework_moves", "move_all"};
      by_python_ = move_whole(handed_, device_, dtype_, keywords_);
    }
    if (!arrays_.empty()) {
      move_arrays();
    }
    std::size_t next = 0;
    return rebuild(next);
  }

  /// Whether the result has arrays that were on the device already.
  [[nodiscard]] bool has_kept_arrays() const {
    return std::ranges::any_of(entries_, [&](const entry& each) {
      return is_array(each.object.kind) &&
             (each.from == entry::source::itself ||
              (each.from == entry::source::python && by_python_[each.index].is(each.object.self)));
    });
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
    pinned_results::part memory{};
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
      if (own == 0) {  // Most nests are flat.
        entries_.reserve(count + 1);
        arrays_.reserve(count);
        results_.reserve(count);
        by_address_.reserve(count);
      }
      for (std::size_t index = 0; index < count; ++index) {
        add(entries_[own].object.value(index), {number, index});
      }
      return;
    }
    const bool is_bytes =
        own == 0 && (PyBytes_Check(found.self.ptr()) || PyByteArray_Check(found.self.ptr()));
    if (found.is != kept || is_bytes) {
      const bool is_for_python = found.is == whole || !dtype_.is_none() ||
                                 found.kind == category::jax || found.kind == category::compressed;
      is_for_python ? hand_over(entries_[own], at) : add_array(entries_[own], at);
    }
  }

  /// An object is moved once, however often it occurs. JAX's own call unties its arrays.
  void hand_over(entry& leaf, const places::place& at) {
    const auto known = handed_at_.emplace(leaf.object.self.ptr(), handed_.size()).first;
    leaf.from = entry::source::python;
    leaf.index = leaf.object.kind == category::jax ? handed_.size() : known->second;
    if (leaf.index == handed_.size()) {
      handed_.append(nb::make_tuple(leaf.object.self, names_.key(at)));
    }
  }

  void add_array(entry& leaf, const places::place& at) {
    const nb::handle object = leaf.object.self;
    array found{object};
    DLDataType type{};
    if (!is_torch(leaf.object.kind)) {
      found = describe(object, [&] { return "array" + names_.text(at); });
    } else if (!torch().read_source_if_plain(object, leaf.object.kind, found, &type)) {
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
    if (device_ == host) {
      prepare_download();
    }
    const bool may_leave = may_leave_some_to_torch();
    batch own{names_};
    own.reserve(arrays_.size());
    for (std::size_t index = 0; index < arrays_.size(); ++index) {
      const array& src = arrays_[index];
      result& made = results_[index];
      if (made.tied_to != index) {
        continue;
      }
      if (may_leave && goes_by_torch(src)) {
        made.moved = move_by_torch(src);
        if (device_ == host) {
          submission::follow_torch(options_, arrays_[index]);
        }
      } else if (lands_in_own_memory(src)) {
        made.memory = pinned_.take(src.bytes(), src.device);
        own.add(layout_in(made.memory, src), array{src}, made.at);
      } else {
        made.moved = allocate(src);
        own.add(describe_new(made.moved, src), array{src}, made.at);
      }
    }
    own.run(options_);
    // These are made while the copy runs.
    for (std::size_t index = 0; index < arrays_.size(); ++index) {
      result& made = results_[index];
      if (made.tied_to != index) {
        made.moved = tie(arrays_[index], made.tied_to);
      } else if (!made.moved.is_valid()) {
        made.moved = wrap(made, arrays_[index]);
      }
    }
  }

  /// The short way for a tensor alone. Null if it has done nothing.
  nb::object moved_by_torch(nb::handle tensor) {
    array src{tensor};
    if (category_of(tensor) != category::tensor || !dtype_.is_none() ||
        !pytorch::get().locate(tensor, src) || (src.device == host) == (device_ == host) ||
        !src.is_dense()) {
      return {};
    }
    const bool records = options_.non_blocking && device_ == host;
    if (!is_quickest_by_torch(src.bytes(), device_ == host ? nullptr : &src,
                              std::max(src.device, device_), options_) ||
        (records && (pytorch::get().is_intercepted() || !pytorch::get().is_plain(src)))) {
      return {};
    }
    nb::object moved = move_by_torch(src);
    if (records) {
      submission::follow_torch(options_, src);
    }
    return moved;
  }

  [[nodiscard]] nb::object move_by_torch(const array& src) const {
    pytorch& api = pytorch::get();
    return api.to(src.object, api.device(device_), nb::none(), nb::bool_{options_.non_blocking});
  }

  bool may_leave_some_to_torch() {
    const auto tensor = std::ranges::find(arrays_, framework::torch, &array::kind);
    const bool may = options_.non_blocking && tensor != arrays_.end() &&
                     may_leave_to_torch(std::max(device_, tensor->device), options_);
    if (may && device_ != host) {
      without_gil([&] { find_pinned(arrays_); });
    }
    return may;
  }

  [[nodiscard]] bool goes_by_torch(const array& src) const {
    return src.kind == framework::torch &&
           (device_ == host ? !pins_tensors_ : is_pinned_by_torch(src)) && src.is_dense();
  }

  [[nodiscard]] bool lands_in_own_memory(const array& src) const {
    return device_ == host && options_.non_blocking && src.bytes() != 0 &&
           (src.kind != framework::torch || (pins_tensors_ && src.is_dense()));
  }

  void prepare_download() {
    std::size_t bytes = 0;
    for (const array& each : arrays_) {
      pinned_.expect(each.bytes());
      bytes += each.bytes();
    }
    pins_tensors_ = arrays_.size() >= many_tensors || (arrays_.size() > 1 && bytes >= many_bytes);
    if (options_.non_blocking) {
      return torch_ && bytes >= many_bytes && pins_tensors_ ? grow_pinned_cache(bytes) : void();
    }
    const stream_name stream = submission{options_, {}, arrays_}.stream();
    bool captured = false;
    without_gil([&] { captured = is_capturing(stream); });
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

  static nb::object numpy_dtype_of(const array& src) {
    static from_package numpy_dtype{"gpuferry._dtypes", "numpy_dtype"};
    const bool is_typed =
        src.kind == framework::numpy || src.kind == framework::own || src.kind == framework::cupy;
    return is_typed ? dtype_of(src.object) : numpy_dtype(src.dtype);
  }

  nb::object allocate(const array& src) {
    static from_package own_array{"gpuferry._array", "DeviceArray"};
    static from_package empty_on_gpu{"gpuferry._framework_moves", "empty_on_gpu"};
    if (src.kind == framework::torch) {
      return torch().api.empty_like(src.object, device_, device_ == host && options_.non_blocking);
    }
    const nb::object dtype = numpy_dtype_of(src);
    const nb::tuple shape = tuple_of(src.extents());
    if (device_ == host) {
      return numpy_array(shape, dtype);
    }
    return src.kind == framework::numpy || src.kind == framework::own
               ? own_array(shape, dtype, device_)
               : empty_on_gpu(src.object, shape, dtype, device_);
  }

  /// A tensor keeps its strides, and any other array is row-major.
  static array layout_in(const pinned_results::part& memory, const array& src) {
    array made{.object = memory.memory,
               .kind = framework::own,
               .data = memory.data(),
               .itemsize = src.itemsize,
               .axes = src.axes,
               .pinned = true,
               .is_looked_up = true};
    if (src.kind != framework::torch) {
      made.set_axes<std::int64_t>(src.rank(), src.axes.data(), nullptr, 1);
    }
    return made;
  }

  nb::object wrap(const result& made, const array& src) {
    const auto& [memory, offset] = made.memory;
    if (src.kind != framework::torch) {
      return numpy_array(tuple_of(src.extents()), numpy_dtype_of(src), memory, offset);
    }
    return torch().api.from_dlpack(
        export_tensor<DLManagedTensor>(layout_in(made.memory, src), made.type, memory));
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
  std::pmr::monotonic_buffer_resource nodes_;
  std::pmr::unordered_multimap<const std::byte*, std::size_t> by_address_{&nodes_};
  nb::list handed_;
  std::unordered_map<PyObject*, std::size_t> handed_at_;
  nb::object by_python_;
  pinned_results pinned_;
  bool pins_tensors_ = false;
  std::optional<torch_state> torch_;
};

}  // namespace gpuferry_python
