#pragma once

// `copy_blocks`, `prepare_blocks` and `take`.

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "ids.hpp"
#include "submission.hpp"

namespace gpuferry_python {

/// One side's layers. The first axis of each counts its blocks.
class layers {
 public:
  /// One array stands for one layer, or for all if it has an axis more than those in `other`.
  layers(nb::handle given, nb::handle other, const char* role) : role_{role} {
    if (PyDict_Check(given.ptr())) {
      raise(PyExc_TypeError,
            format("the %s must be an array or a list of layers, not a dict", role));
    }
    objects_ = is_list(given) ? nb::tuple{given} : nb::make_tuple(given);
    arrays.reserve(objects_.size());
    for (const nb::handle each : objects_) {
      arrays.push_back(describe(each, [&] {
        return is_list(given) ? format("%s at [%zu]", role, arrays.size()) : role;
      }));
    }
    is_stack_ = !is_list(given) && is_list(other) && nb::len(other) != 0 &&
                arrays[0].rank() == describe(other[0], [] { return "first layer"; }).rank() + 1;
  }

  [[nodiscard]] std::size_t count() const noexcept {
    return is_stack_ ? static_cast<std::size_t>(arrays[0].extents()[0]) : arrays.size();
  }

  /// Raises unless all have contiguous blocks like those of `model`'s first layer.
  [[nodiscard]] gf::block_span<std::byte> blocks_like(const layers& model) const {
    const std::span<const std::int64_t> block_shape = model.block_shape(model.arrays[0]);
    std::size_t block = model.arrays[0].itemsize;
    for (const std::int64_t extent : block_shape) {
      block *= static_cast<std::size_t>(extent);
    }
    std::size_t stride = 0;
    for (std::size_t index = 0; index < arrays.size(); ++index) {
      require_like(index, model.arrays[0], block_shape);
      stride = common_stride(index, block, stride);
    }
    if (block == 0) {
      return {};
    }
    stride = std::max(stride, block);
    std::vector<std::span<std::byte>> ranges;
    ranges.reserve(count());
    for (std::size_t layer = 0; layer < count(); ++layer) {
      const array& own = arrays[is_stack_ ? 0 : layer];
      const auto blocks = static_cast<std::size_t>(own.extents()[block_axis()]);
      ranges.emplace_back(
          own.data + (is_stack_ ? static_cast<std::int64_t>(layer) * own.strides()[0] : 0),
          blocks == 0 ? 0 : (blocks - 1) * stride + block);
    }
    return gf::blocks(ranges, {.size = block, .stride = stride});
  }

  /// False once a tensor has other memory, or an array has to be asked again for its stream.
  [[nodiscard]] bool is_unchanged() const {
    array now{{}};
    return std::ranges::all_of(arrays, [&](const array& each) {
      return each.kind == framework::torch
                 ? pytorch::get().locate(each.object, now) && now.is_same_view(each)
                 : each.kind != framework::other && each.kind != framework::jax;
    });
  }

  [[nodiscard]] bool any_requires_grad() const {
    return std::ranges::any_of(arrays, [](const array& each) {
      return each.kind == framework::torch && pytorch::requires_grad(each.object);
    });
  }

  std::vector<array> arrays;

 private:
  static bool is_list(nb::handle given) {
    return PyList_Check(given.ptr()) || PyTuple_Check(given.ptr());
  }

  [[nodiscard]] std::size_t block_axis() const noexcept { return is_stack_ ? 1 : 0; }

  [[nodiscard]] std::span<const std::int64_t> block_shape(const array& layer) const {
    return layer.extents().subspan(std::min(block_axis() + 1, layer.rank()));
  }

  [[noreturn]] void refuse(PyObject* kind, std::size_t layer, const std::string& problem) const {
    raise(kind, format("layer %zu of the %s %s", layer, role_, problem.c_str()));
  }

  void require_like(std::size_t index, const array& model,
                    std::span<const std::int64_t> shape) const {
    const array& layer = arrays[index];
    if (!layer.dtype.is(model.dtype)) {
      refuse(PyExc_TypeError, index,
             "has the dtype " + text_of(layer.dtype) + ", not " + text_of(model.dtype));
    }
    if (layer.rank() <= block_axis() || !std::ranges::equal(block_shape(layer), shape)) {
      refuse(PyExc_ValueError, index,
             "has the shape " + shape_text(layer.extents().subspan(block_axis())) +
                 ", not that of some blocks of " + shape_text(shape));
    }
  }

  /// `before` is that of the layers so far, or 0 if none has several blocks.
  [[nodiscard]] std::size_t common_stride(std::size_t index, std::size_t block,
                                          std::size_t before) const {
    const array& layer = arrays[index];
    const bool has_several = layer.extents()[block_axis()] > 1 && block != 0;
    const std::int64_t stride = layer.strides()[block_axis()];
    if (!layer.is_row_major(block_axis() + 1) || (has_several && std::cmp_less(stride, block))) {
      refuse(PyExc_ValueError, index, "must have contiguous blocks, in ascending order");
    }
    if (has_several && before != 0 && std::cmp_not_equal(stride, before)) {
      refuse(PyExc_ValueError, index,
             format("has its blocks %td bytes apart, unlike those before", stride));
    }
    return has_several ? static_cast<std::size_t>(stride) : before;
  }

  const char* role_;
  nb::tuple objects_;
  bool is_stack_ = false;
};

/// Both sides, described and checked.
struct layer_pair {
  layers dst;
  layers src;
  gf::block_span<std::byte> dst_blocks{};
  gf::block_span<std::byte> src_blocks{};
  gf::detail::known_layers known{};

  layer_pair(layers to, layers from) : dst{std::move(to)}, src{std::move(from)} {
    if (dst.count() != src.count()) {
      raise(PyExc_ValueError,
            format("the destination has %zu layers, but the source %zu", dst.count(), src.count()));
    }
    for (std::size_t index = 0; index < dst.arrays.size(); ++index) {
      if (const char* const why = dst.arrays[index].unwritable) {
        raise(PyExc_ValueError, format("the destination at [%zu] %s", index, why));
      }
    }
    if (dst.count() != 0) {
      dst_blocks = dst.blocks_like(dst);
      src_blocks = src.blocks_like(dst);
    }
  }

  /// Whether autograd would record the copy.
  [[nodiscard]] bool has_history() const {
    const bool writes_tensors = !dst.arrays.empty() && dst.arrays[0].kind == framework::torch;
    return writes_tensors &&
           ((pytorch::get().is_grad_enabled() &&
             (dst.any_requires_grad() || src.any_requires_grad())) ||
            (pytorch::get().has_tangents() && src.arrays[0].kind == framework::torch));
  }

  /// It notes what it learns of the memory, so only one thread may call it at a time.
  void copy(id_list& dst_ids, id_list& src_ids, const call_options& options) {
    const gf::detail::blocks_call call{gf::detail::access::contents(dst_blocks),
                                       gf::detail::access::contents(src_blocks),
                                       dst_ids.for_library(), src_ids.for_library(), &known};
    if (dst_blocks.layers() == 0) {
      return;
    }
    for (layers* side : {&dst, &src}) {
      for (array& each : side->arrays) {
        each.is_looked_up = each.pinned;  // Pageable memory may have been registered since.
      }
    }
    std::vector<array> ids;
    for (const id_list* each : {&dst_ids, &src_ids}) {
      if (const array* const given = each->as_array()) {
        ids.push_back(*given);
      }
    }
    submission queued{options, dst.arrays, src.arrays, ids};
    queued.only_hold_pinned();
    queued.run(call.dst.layers * call.dst.block_bytes * call.dst_ids.size(),
               [&](gf::stream_ref stream, const gf::copy_options& chosen) {
                 const gf::detail::stream_handle handle = gf::detail::handle_of(stream);
                 gf::detail::copy_layers(call, {&handle, chosen});
               });
  }
};

/// Describes the layers once, and again only if one of them has changed.
class prepared_layers {
 public:
  prepared_layers(nb::handle dsts, nb::handle srcs)
      : dsts_{frozen(dsts)}, srcs_{frozen(srcs)}, idle_{described()} {}

  void copy_again(nb::handle dst_ids, nb::handle src_ids, const nb::tuple& keywords) {
    std::unique_ptr<layer_pair> both = std::move(idle_);
    const bool holds = both && both->dst.is_unchanged() && both->src.is_unchanged();
    idle_ = holds ? std::move(both) : nullptr;
    copy(dst_ids, src_ids, keywords);
  }

  void copy(nb::handle dst_ids, nb::handle src_ids, const nb::tuple& keywords) {
    static from_package copy_by_torch{"gpuferry._framework_copies", "copy_blocks"};
    std::unique_ptr<layer_pair> both = idle_ ? std::move(idle_) : described();
    const call_options options{keywords};
    id_list to{dst_ids, "dst_ids"};
    id_list from{src_ids, "src_ids"};
    if (both->has_history()) {
      copy_by_torch(dsts_, srcs_, dst_ids, src_ids, keywords);
    } else {
      both->copy(to, from, options);
    }
    idle_ = std::move(both);
  }

 private:
  static nb::object frozen(nb::handle side) {
    return PyList_Check(side.ptr()) ? nb::tuple{side} : nb::borrow(side);
  }

  [[nodiscard]] std::unique_ptr<layer_pair> described() const {
    layers dst{dsts_, srcs_, "destination"};
    return std::make_unique<layer_pair>(std::move(dst), layers{srcs_, dsts_, "source"});
  }

  nb::object dsts_;
  nb::object srcs_;
  std::unique_ptr<layer_pair> idle_;  ///< A call takes it, so one beside that describes its own.
};

/// Copies the rows of `table` with these ids, which are on the host, into all of `out`. False, with
/// nothing done, unless both are laid out for that and autograd would record nothing.
inline bool take_rows(nb::handle out, nb::handle table, nb::handle given,
                      const nb::tuple& keywords) {
  layers dst{out, table, "destination"};
  layers src{table, out, "table"};
  array& rows = dst.arrays[0];
  const array& all = src.arrays[0];
  id_list ids{given, "ids"};
  const std::int64_t count = all.extents()[0];
  ids.wrap();
  const std::size_t picked = ids.for_library().size();
  std::vector<std::int64_t> shape{all.extents().begin(), all.extents().end()};
  shape[0] = 1;
  array row{.object = {}, .itemsize = all.itemsize};
  row.set_axes<std::int64_t>(shape.size(), shape.data(), nullptr, 1);
  if (!rows.dtype.is(all.dtype) || !rows.is_row_major() || !all.is_row_major(1) ||
      (count > 1 && std::cmp_less(all.strides()[0], row.bytes()))) {
    ids.require_rows(count);
    return false;
  }
  shape[0] = static_cast<std::int64_t>(picked);
  rows.set_axes<std::int64_t>(shape.size(), shape.data(), nullptr, 1);
  id_list places = id_list::counting_to(picked);
  layer_pair both{std::move(dst), std::move(src)};
  if (both.has_history() || both.dst_blocks.layers() == 0) {
    ids.require_rows(count);
    return !both.has_history();
  }
  try {
    both.copy(places, ids, call_options{keywords});
  } catch (const gf::invalid_argument&) {
    ids.require_rows(count);
    throw;
  }
  return true;
}

}  // namespace gpuferry_python
