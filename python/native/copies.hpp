#pragma once

// `copy`, `copy_many` and `explain`: sorts pairs into those that the library copies exactly and
// those that go to their framework's own call.

#include <cstddef>
#include <memory_resource>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>

#include "torch_or_library.hpp"

namespace gpuferry_python {

class copy_call {
 public:
  explicit copy_call(const nb::tuple& keywords, bool may_compress = false)
      : keywords_{keywords}, options_{keywords} {
    if (may_compress) {
      options_.copy.compression = gf::compression::lossless;
    }
  }

  void copy_one(nb::handle dst, nb::handle src) {
    if (!copied_by_torch(dst, src, options_)) {
      add_pair(dst, src);
      run();
    }
  }

  void add_pair(nb::handle dst, nb::handle src, const places::place& at = {}) {
    const category dst_kind = category_of(dst);
    const category src_kind = category_of(src);
    if (is_torch(dst_kind) && is_torch(src_kind)) {
      array to{dst};
      array from{src};
      const bool exact = torch().read_if_plain(dst, dst_kind, to) &&
                         torch().read_source_if_plain(src, src_kind, from) && are_alike(to, from) &&
                         (torch().api.is_inference_mode() || !pytorch::is_inference(dst));
      return exact ? add(std::move(to), std::move(from), at) : hand_over(dst, src, at);
    }
    auto [to, from] = described(dst, src, at);
    if (to.kind == from.kind && (to.kind == framework::cupy || to.kind == framework::numpy) &&
        (!are_alike(to, from) ||
         (to.kind == framework::cupy && to.footprint().overlaps(from.footprint())))) {
      return hand_over(dst, src, at);
    }
    match(to, from, at);
    if (to.kind == framework::torch && torch().records_history_of(dst)) {
      raise(PyExc_RuntimeError,
            "the destination" + names_.text(at) +
                " requires grad, and autograd cannot follow a source of another "
                "framework; copy under torch.no_grad()");
    }
    has_indirect_pairs_ = has_indirect_pairs_ || goes_by_way_of_gpu(to, from);
    add(std::move(to), std::move(from), at);
  }

  void add_nests(nb::object dsts, nb::object srcs, const places::place& at = {}) {
    static from_package require_no_arrays{"gpuferry._nests", "require_no_arrays"};
    using enum node::role;
    const bool is_nested = at.container != places::place{}.container;
    if (is_nested && dsts.is(srcs) && category_of(dsts) == category::numpy) {
      return;  // It may hold text or objects.
    }
    const node dst{std::move(dsts), false};
    const node src{std::move(srcs), false};
    if (dst.is == container || src.is == container) {
      return add_containers(dst, src, at);
    }
    if (!is_nested || dst.is == array || src.is == array ||
        PyByteArray_Check(dst.self.ptr()) != 0) {
      return add_pair(dst.self, src.self, at);
    }
    if (dst.is == whole || src.is == whole) {
      require_no_arrays(nb::make_tuple(dst.self, src.self), names_.text(at).c_str());
    }
  }

  void run(bool as_exchange = false) {
    static from_package copy_by_framework{"gpuferry._framework_copies", "copy_pairs"};
    if (has_indirect_pairs_) {
      run_indirect_pairs();
    }
    hand_over_host_pairs();
    batch by_torch = leave_to_torch();
    own_.run(options_, as_exchange);
    for (std::size_t pair = 0; pair < by_torch.size(); ++pair) {
      array& dst = by_torch.dsts[pair];
      array& src = by_torch.srcs[pair];
      torch().api.copy(dst.object, src.object, nb::bool_{true});
      submission::follow_torch(options_, dst.device != host ? dst : src);
    }
    if (handed_.is_valid()) {
      copy_by_framework(handed_, keywords_);
    }
  }

  gf::route explain(nb::handle dst, nb::handle src) {
    auto [to, from] = described(dst, src, {});
    match(to, from, {});
    if (goes_by_way_of_gpu(to, from)) {
      raise(PyExc_ValueError,
            "that is two copies, by way of a new array on the GPU; explain takes a compressed "
            "array only with one on a GPU that has its strides");
    }
    own_.add(std::move(to), std::move(from), {});
    const stream_name stream = submission{options_, own_.dsts, own_.srcs}.stream();
    gf::copy_options chosen = options_.copy;
    chosen.pageable = gf::pageable::blocking;
    gf::route found;
    const float_format type = float_format_of(own_.dsts[0].dtype);
    without_gil([&] {
      const gf::detail::stream_handle handle = gf::detail::handle_of(stream_of(stream));
      found = gf::detail::explained(&handle, chosen, [&](const gf::detail::request& call) {
        own_.submit_only_pair(type, call);
      });
    });
    return found;
  }

 private:
  const torch_state& torch() { return torch_ ? *torch_ : torch_.emplace(); }

  /// The codec takes a dense array on a GPU, in the order of the compressed one.
  static bool goes_by_way_of_gpu(const array& dst, const array& src) noexcept {
    return (dst.compressed_in != nullptr || src.compressed_in != nullptr) &&
           (std::max(dst.device, src.device) == host || !is_flat(dst, src));
  }

  /// They come first: options that rule them out then raise with nothing copied.
  void run_indirect_pairs() {
    static from_package copy_by_way_of_gpu{"gpuferry._compressed", "copy_by_way_of_gpu"};
    own_.check();
    const batch indirect = own_.extract(goes_by_way_of_gpu);
    for (std::size_t pair = 0; pair < indirect.size(); ++pair) {
      const array& dst = indirect.dsts[pair];
      const array& src = indirect.srcs[pair];
      copy_by_way_of_gpu(dst.object, src.object, std::max(dst.device, src.device), keywords_);
    }
  }

  static bool are_alike(const array& dst, const array& src) noexcept {
    return dst.dtype.is(src.dtype) && dst.has_shape_of(src) &&
           ((has_few_axes(dst) && has_few_axes(src)) || is_flat(dst, src));
  }

  std::pair<array, array> described(nb::handle dst, nb::handle src, const places::place& at) const {
    array to = describe_or_compressed(dst, [&] { return "destination" + names_.text(at); });
    array from = describe_or_compressed(src, [&] { return "source" + names_.text(at); });
    if (to.unwritable != nullptr) {
      raise(PyExc_ValueError, "the destination" + names_.text(at) + " " + to.unwritable);
    }
    return {std::move(to), std::move(from)};
  }

  /// Raises unless the two have one shape and type. Bytes take those of the other side.
  void match(array& dst, array& src, const places::place& at) const {
    static const nb::handle byte = interned("uint8");
    const auto is_bytes = [](const array& side) {
      return side.kind == framework::buffer && side.dtype.is(byte) && side.rank() == 1 &&
             side.is_row_major();
    };
    const auto refuse = [&](PyObject* kind, const std::string& own, const std::string& other) {
      raise(kind,
            "the destination" + names_.text(at) + " has " + own + ", but the source " + other);
    };
    if (is_bytes(dst) || is_bytes(src)) {
      if (dst.bytes() != src.bytes()) {
        refuse(PyExc_ValueError, format("%zu bytes", dst.bytes()), format("%zu", src.bytes()));
      }
      auto [raw, shaped] = is_bytes(src) ? std::tie(src, dst) : std::tie(dst, src);
      raw.itemsize = shaped.itemsize;
      raw.set_axes<std::int64_t>(shaped.rank(), shaped.axes.data(), nullptr, 1);
    } else if (!dst.dtype.is(src.dtype)) {
      refuse(PyExc_TypeError, "the dtype " + text_of(dst.dtype), text_of(src.dtype));
    } else if (!dst.has_shape_of(src)) {
      refuse(PyExc_ValueError, "the shape " + shape_text(dst.extents()), shape_text(src.extents()));
    }
  }

  void add_containers(const node& dst, const node& src, const places::place& at) {
    if (dst.is != src.is || dst.keys.is_valid() != src.keys.is_valid()) {
      const auto kind = [](const node& side) { return text_of(side.self.type().attr("__name__")); };
      raise(PyExc_ValueError, "the destination" + names_.text(at) + " is a " + kind(dst) +
                                  ", but the source a " + kind(src));
    }
    const std::size_t container = names_.add_container(dst, at);
    const std::size_t count = dst.size();
    const nb::object sources =
        dst.keys.is_valid() ? in_order_of(dst, src, container, at) : src.values;
    if (nb::len(sources) != count) {
      raise(PyExc_ValueError, format("there are %zu destinations but %zu sources%s", count,
                                     nb::len(sources), names_.text(at).c_str()));
    }
    values_.push_back(sources);
    own_.reserve(own_.size() == 0 ? count : 0);
    for (std::size_t index = 0; index < count; ++index) {
      add_nests(dst.value(index), node::item_of(sources, index), {container, index});
    }
  }

  /// The source's values, in the order of the destination's keys.
  nb::object in_order_of(const node& dst, const node& src, std::size_t container,
                         const places::place& at) {
    if (dst.keys.equal(src.keys)) {
      return src.values;
    }
    nb::dict by_key;
    for (std::size_t index = 0; index < src.size(); ++index) {
      by_key[src.keys[index]] = nb::int_{index};
    }
    nb::list ordered;
    for (std::size_t index = 0; index < dst.size(); ++index) {
      const nb::object found = by_key.attr("pop")(dst.keys[index], nb::none());
      if (found.is_none()) {
        raise(PyExc_ValueError, "there is no source" + names_.text({container, index}));
      }
      ordered.append(src.value(nb::cast<std::size_t>(found)));
    }
    if (!by_key.empty()) {
      const places::place extra{names_.add_container(src, at),
                                nb::cast<std::size_t>(by_key.values()[0])};
      raise(PyExc_ValueError, "there is no destination" + names_.text(extra));
    }
    return ordered;
  }

  /// A pair that occurs twice, as tied weights do, is copied once.
  void add(array&& dst, array&& src, const places::place& at) {
    if (dst.is_same_view(src) || dst.bytes() == 0) {
      return;
    }
    if (own_.size() == 1 && first_writers_.empty()) {
      first_writers_.reserve(own_.dsts.capacity());
      first_writers_.emplace(own_.dsts[0].data, 0);
    }
    if (own_.size() != 0) {
      const auto [first, is_first] = first_writers_.emplace(dst.data, own_.size());
      if (!is_first && own_.dsts[first->second].is_same_view(dst) &&
          own_.srcs[first->second].is_same_view(src)) {
        return;
      }
    }
    own_.add(std::move(dst), std::move(src), at);
  }

  void hand_over(nb::handle dst, nb::handle src, const places::place& at) {
    static from_package check_pair{"gpuferry._framework_copies", "check_pair"};
    check_pair(dst, src, names_.text(at).c_str());
    append_handed(dst, src);
  }

  void append_handed(nb::handle dst, nb::handle src) {
    handed_ = handed_.is_valid() ? handed_ : nb::list{};
    nb::borrow<nb::list>(handed_).append(nb::make_tuple(dst, src));
  }

  /// Within the host the frameworks need no GPU.
  void hand_over_host_pairs() {
    const auto is_within_host = [](const array& dst, const array& src) {
      return dst.device == host && src.device == host && dst.kind == src.kind &&
             (dst.kind == framework::torch || dst.kind == framework::numpy);
    };
    if (own_.size() == 0 || !options_.are_usual() ||
        !std::ranges::equal(own_.dsts, own_.srcs, is_within_host)) {
      return;
    }
    if (has_started_cuda() && !wait_for_users_on_host()) {
      return;
    }
    own_.check();
    const batch all = own_.extract([](const array&, const array&) { return true; });
    for (std::size_t pair = 0; pair < all.size(); ++pair) {
      append_handed(all.dsts[pair].object, all.srcs[pair].object);
    }
  }

  /// Waits for the stream if a queued copy may be using the memory. False if it is capturing.
  bool wait_for_users_on_host() {
    bool may_be_in_use = false;
    without_gil([&] {
      find_pinned(own_.dsts);
      find_pinned(own_.srcs);
      may_be_in_use = std::ranges::any_of(own_.dsts, &array::pinned) ||
                      std::ranges::any_of(own_.srcs, &array::pinned) ||
                      held_operands::all().any_queued();
    });
    if (!may_be_in_use) {
      return true;
    }
    const stream_name stream = submission{options_, own_.dsts, own_.srcs}.stream();
    bool captured = false;
    without_gil([&] { captured = is_capturing(stream); });
    if (!captured) {
      wait_interruptibly(stream);
    }
    return !captured;
  }

  /// Takes the pairs that would leave PyTorch's pinned memory in use.
  batch leave_to_torch() {
    const auto crosses_link = [](const array& dst, const array& src) {
      return dst.kind == framework::torch && src.kind == framework::torch &&
             (dst.device == host) != (src.device == host) && is_flat(dst, src);
    };
    const auto is_left = [&](const array& dst, const array& src) {
      return crosses_link(dst, src) && is_pinned_by_torch(dst.device == host ? dst : src);
    };
    const auto first = std::ranges::mismatch(own_.dsts, own_.srcs, std::not_fn(crosses_link));
    if (!options_.non_blocking || first.in1 == own_.dsts.end() ||
        !may_leave_to_torch(std::max(first.in1->device, first.in2->device), options_)) {
      return batch{names_};
    }
    without_gil([&] {
      find_pinned(own_.dsts);
      find_pinned(own_.srcs);
    });
    if (std::ranges::equal(own_.dsts, own_.srcs, std::not_fn(is_left))) {
      return batch{names_};
    }
    own_.check();
    return own_.extract(is_left);
  }

  const nb::tuple& keywords_;
  call_options options_;
  places names_;
  std::vector<nb::object> values_;  ///< They keep the sources alive, as `names_` the destinations.
  batch own_{names_};
  std::pmr::monotonic_buffer_resource nodes_;
  std::pmr::unordered_map<const std::byte*, std::size_t> first_writers_{&nodes_};
  nb::object handed_;                ///< A list of pairs, or null.
  bool has_indirect_pairs_ = false;  ///< See `goes_by_way_of_gpu`.
  std::optional<torch_state> torch_;
};

}  // namespace gpuferry_python
