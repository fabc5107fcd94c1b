#pragma once

/// \file
/// Copies the same blocks in many layers with one list of ids, as a paged KV cache needs.

#include <gpuferry/version.hpp>

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <type_traits>
#include <utility>
#include <vector>

#include <gpuferry/operand.hpp>
#include <gpuferry/options.hpp>
#include <gpuferry/route.hpp>
#include <gpuferry/stream.hpp>

namespace GPUFERRY_NAMESPACE {

/// Where the blocks of each layer lie, in elements.
///
/// Block `i` of layer `l` starts at `l * layer_stride + i * stride`.
struct block_layout {
  std::size_t size = 0;    ///< The elements in one block.
  std::size_t stride = 0;  ///< From one block of a layer to the next; 0 means `size`.
  std::size_t layers = 0;  ///< The number of layers; 0 means one for each operand.
  /// From one layer to the next within an operand; 0 divides the operand into equal layers.
  std::size_t layer_stride = 0;
};

/// Borrows layers of equal blocks, in any kind of memory. `blocks` makes one.
template <class T>
class block_span {
 public:
  using element_type = T;  ///< The type of the elements, which may be const.

  /// No layers.
  block_span() = default;

  /// The number of layers.
  [[nodiscard]] std::size_t layers() const noexcept { return blocks_.layers; }

  /// The number of blocks in the shortest layer. Every id must be less than this.
  [[nodiscard]] std::size_t size() const noexcept {
    return layers() == 0 ? 0 : blocks_.blocks_in(blocks_.shortest_layer());
  }

 private:
  friend detail::access;

  explicit block_span(detail::blocks_ref blocks) noexcept : blocks_{std::move(blocks)} {}

  [[nodiscard]] const detail::blocks_ref& contents() const noexcept { return blocks_; }

  detail::blocks_ref blocks_;
};

/// Views one operand as layers of blocks.
///
/// The layers follow one another, or are interleaved if `layer_stride` is less than `stride`.
///
/// **Throws** `invalid_argument` if the block size is 0, the blocks overlap, or the layers do not
/// fit.
template <copy_operand R>
requires(!operand_range<R>)
    [[nodiscard]] block_span<detail::element_t<R>> blocks(R&& memory, const block_layout& layout) {
  static_assert(!detail::temporary_owner<R>, "gpuferry: a view of a temporary would dangle");
  using T = detail::element_t<R>;
  return detail::access::make<block_span<T>>(
      detail::blocks_ref::of({detail::refer_to<R>(memory)}, sizeof(T), layout.size, layout.stride,
                             layout.layers, layout.layer_stride));
}

namespace detail {

/// `R` is the type that a forwarding reference deduced for `ids`.
template <class R>
[[nodiscard]] id_list refer_to_ids(std::remove_reference_t<R>& ids) {
  static_assert(sizeof(element_t<R>) <= 8, "gpuferry: an id has at most 64 bits");
  return {refer_to<R>(ids), sizeof(element_t<R>), std::is_signed_v<element_t<R>>};
}

template <class R>
concept id_operand = copy_operand<R> && std::integral<element_t<R>>;

template <class DstIds, class SrcIds, class T, class U>
void copy_layers(const block_span<T>& dst, const block_span<U>& src,
                 std::remove_reference_t<DstIds>& dst_ids, std::remove_reference_t<SrcIds>& src_ids,
                 const request& call) {
  require_copyable<T, U>();
  copy_layers({access::contents(dst), access::contents(src), refer_to_ids<DstIds>(dst_ids),
               refer_to_ids<SrcIds>(src_ids)},
              call);
}

}  // namespace detail

/// The same for a range of operands, each of which is one layer.
///
/// **Throws** `invalid_argument` also if `layer_stride` is set, or `layers` is set to another
/// number than that of the operands.
template <operand_range Layers>
[[nodiscard]] auto blocks(Layers&& layers, const block_layout& layout) {
  using each = std::ranges::range_reference_t<Layers>;
  static_assert(
      !detail::temporary_owner<each> && (!detail::temporary_container<Layers> ||
                                         !detail::temporary_owner<std::remove_cvref_t<each>>),
      "gpuferry: a view of a temporary would dangle");
  using T = detail::element_t<each>;
  std::vector<detail::memory_ref> operands;
  for (auto&& layer : layers) {
    // NOLINTNEXTLINE(performance-inefficient-vector-operation): the range need not know its size.
    operands.push_back(detail::refer_to<each>(layer));
  }
  if (layout.layer_stride != 0 || (layout.layers != 0 && layout.layers != operands.size())) {
    detail::throw_invalid_argument(
        "gpuferry: each of the %zu operands is one layer, so leave out layers and layer_stride",
        operands.size());
  }
  return detail::access::make<block_span<T>>(
      detail::blocks_ref::of(std::move(operands), sizeof(T), layout.size, layout.stride, 0, 0));
}

/// Copies block `src_ids[i]` to block `dst_ids[i]` in every layer, as one operation on the stream.
///
/// The ids are braced lists or operands of integers. A negative id on either side skips its pair,
/// so a list of fixed length can be padded.
///
/// **Ids in pageable memory** are read and checked by the call. A graph keeps their values.
///
/// **Ids in pinned memory** are read and checked by the call too, after it has waited for the
/// stream's earlier work. In a graph they are treated as ids on a GPU.
///
/// **Ids on a GPU**, or in managed memory, have 32 or 64 bits. A kernel reads them in stream order,
/// and a graph at each launch, so the call does not wait.
///
/// - A pair that is out of range, or that writes another pair's source, moves nothing and is
///   reported later. The byte counters still include it.
/// - A block that two pairs write gets bytes from either. A block copied onto itself is left alone.
/// - If only the source's ids are on the GPU, the destination's are still checked for repeats, so
///   pad both lists with negative ids.
/// - The kernel does the whole copy, and so takes a direct link between GPUs even if that is slow.
///
/// The report is an `invalid_argument`. It is thrown once, by the first copy, `fill`, collective or
/// `ready()` on that stream after the kernel has run, and before that call queues anything.
/// `synchronize()` and a blocking copy to the host wait for the kernel, so they always report. A
/// graph does not know its stream, so a call on any stream reports for it. Errors that no call has
/// reported are printed at exit.
///
/// **Blocks.** Where one kernel cannot do the copy, the call waits for the stream and brings ids
/// that are on a GPU to the host. It then throws at once for overlapping blocks, and cannot be
/// captured. `explain_blocks` says when this would happen:
///
/// - with blocks in pageable memory, or layers in different kinds of memory;
/// - with `kernels::never`;
/// - with two sides that view the same memory in different layouts;
/// - between GPUs that have no direct link.
///
/// **Throws** `invalid_argument`, naming the layer or pair, if the sides differ in layers, block
/// size or number of ids, or if ids in host memory are out of range or make blocks overlap.
/// Otherwise it throws as `copy` does.
template <class T, class U, detail::id_operand DstIds = std::initializer_list<int>,
          detail::id_operand SrcIds = std::initializer_list<int>>
void copy_blocks(const block_span<T>& dst, const block_span<U>& src, DstIds&& dst_ids,
                 SrcIds&& src_ids, stream_ref stream, const copy_options& options = {}) {
  const detail::stream_handle handle = detail::handle_of(stream);
  detail::copy_layers<DstIds, SrcIds>(dst, src, dst_ids, src_ids, {&handle, options});
}

/// The route that this `copy_blocks` would take. It says so if ids on a GPU have to be brought to
/// the host.
template <class T, class U, detail::id_operand DstIds = std::initializer_list<int>,
          detail::id_operand SrcIds = std::initializer_list<int>>
route explain_blocks(const block_span<T>& dst, const block_span<U>& src, DstIds&& dst_ids,
                     SrcIds&& src_ids, stream_ref stream, const copy_options& options = {}) {
  const detail::stream_handle handle = detail::handle_of(stream);
  return detail::explained(&handle, options, [&](const detail::request& call) {
    detail::copy_layers<DstIds, SrcIds>(dst, src, dst_ids, src_ids, call);
  });
}

GPUFERRY_DETAIL_HINT(blocks, pass_the_memory_then_a_block_layout, detail::hint::anything,
                     const block_layout&);

}  // namespace GPUFERRY_NAMESPACE
