#pragma once

/// \file
/// Batches: many pieces copied by one call.
///
/// A batch is stream-ordered as a whole. It has the options of `copy`, and blocks and is captured
/// as a `copy` between the same kinds of memory is. `engine` says what moves the pieces.

#include <gpuferry/version.hpp>

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <type_traits>

#include <gpuferry/blocks.hpp>
#include <gpuferry/copy.hpp>
#include <gpuferry/detail/api/pieces.hpp>
#include <gpuferry/operand.hpp>
#include <gpuferry/prepared_batch.hpp>
#include <gpuferry/strided.hpp>

namespace GPUFERRY_NAMESPACE {

/// One piece of a batch between two operands, in elements.
struct piece {
  std::size_t dst_offset = 0;  ///< Where the piece starts in the destination.
  std::size_t src_offset = 0;  ///< Where it starts in the source.
  std::size_t count = 0;       ///< How many elements it has.
};

/// A destination and a source, as one piece of a batch. It borrows both, so neither may be a
/// temporary container or buffer.
class copy_pair {
 public:
  /// Takes any two operands of `copy`. The batch checks that their sizes are equal.
  template <copy_operand Dst, copy_operand Src>
  copy_pair(Dst&& dst, Src&& src) : both_{detail::endpoints_of<Dst, Src>(dst, src)} {
    static_assert(!detail::temporary_owner<Dst> && !detail::temporary_owner<Src>,
                  "gpuferry: a pair that borrows a temporary would dangle");
  }

  /// The same with a strided or untyped view on either side. The batch checks that the extents are
  /// equal.
  ///
  /// **Throws** `invalid_argument` if the element sizes differ, and for a temporary that owns its
  /// elements, such as a matrix.
  template <class Dst, class Src>
  requires detail::strided_pair<Dst, Src> &&
      (!copy_operand<Dst> || !copy_operand<Src>)copy_pair(Dst&& dst, Src&& src)
      : both_{{}, {detail::strided_endpoints_of<Dst, Src>(dst, src)}} {
    static_assert(!detail::temporary_owner<Dst> && !detail::temporary_owner<Src>,
                  "gpuferry: a pair that borrows a temporary would dangle");
    if (both_.views[0].dst.memory.temporary || both_.views[0].src.memory.temporary) {
      detail::throw_invalid_argument("gpuferry: a pair that borrows a temporary would dangle");
    }
  }

  /// The same with a compressed buffer, or a part of one, on either side.
  template <class Dst, class Src>
  requires detail::compressed_pair<Dst, Src> copy_pair(Dst&& dst, Src&& src)
      : both_{detail::compressed_endpoints<Dst, Src>(dst, src), {}, detail::run_compressed_pairs} {
    static_assert(detail::outlives_call<Dst> && detail::outlives_call<Src>,
                  "gpuferry: a pair that borrows a temporary would dangle");
  }

 private:
  friend detail::access;

  explicit copy_pair(detail::pair_ref both) noexcept : both_{std::move(both)} {}

  detail::pair_ref both_;  ///< Read through a `detail::pair_list`.
};

namespace detail {

/// The elements of a list, which the host is going to read.
template <contiguous R>
[[nodiscard]] auto readable(R& list) {
  static_assert(!device_container<R>,
                "gpuferry: a list of pieces or ids must be in host memory, such as a std::vector; "
                "for ids on a GPU, make the operands with gpuferry::blocks");
  return detail::elements_of(list);
}

/// A parameter that takes any contiguous range of `T`, or a braced list.
template <class T>
struct list_of : std::span<const T> {
  list_of() = default;

  // NOLINTBEGIN(google-explicit-constructor)
  list_of(const std::initializer_list<T>& list) noexcept : std::span<const T>{list} {}

  template <class Range>
  requires std::is_same_v < const range_element_t<const Range>,
  const T > list_of(const Range& range) : std::span<const T>{detail::readable(range)} {}
  // NOLINTEND(google-explicit-constructor)
};

template <class R>
concept id_range = contiguous<const R> && std::integral<range_element_t<const R>>;

template <class Dst, class Src>
[[nodiscard]] auto listed_pieces(std::remove_reference_t<Dst>& dst,
                                 std::remove_reference_t<Src>& src, std::span<const piece> pieces) {
  struct range_at {
    std::span<const piece> list;

    element_range operator()(std::size_t index) const noexcept {
      prefetch_ahead(list[index]);
      return {list[index].dst_offset, list[index].src_offset, list[index].count};
    }
  };
  return pieces_between<range_at>{endpoints_of<Dst, Src>(dst, src),
                                  sizeof(element_t<Dst>),
                                  pieces.size(),
                                  {pieces},
                                  {std::as_bytes(pieces)}};
}

template <class DstId, class SrcId>
struct block_at {
  const DstId* dst_ids;
  const SrcId* src_ids;
  std::size_t block_size;

  element_range operator()(std::size_t index) const {
    const auto offset = [&](auto id, const char* role) {
      std::size_t elements = 0;
      if (__builtin_mul_overflow(+id, block_size, &elements)) {  // A negative product too.
        throw_invalid_argument("piece %zu is out of range: its %s block has the id %.0Lf", index,
                               role, static_cast<long double>(id));
      }
      return elements;
    };
    return {offset(dst_ids[index], "destination"), offset(src_ids[index], "source"), block_size};
  }
};

template <class Dst, class Src, class DstIds, class SrcIds>
[[nodiscard]] auto block_pieces(std::remove_reference_t<Dst>& dst,
                                std::remove_reference_t<Src>& src, const DstIds& dst_ids,
                                const SrcIds& src_ids, std::size_t block_size) {
  const auto to = detail::readable(dst_ids);
  const auto from = detail::readable(src_ids);
  if (to.size() != from.size()) {
    throw_invalid_argument(
        "gpuferry: blocks need equal numbers of ids, but the destination has %zu and the source "
        "%zu",
        to.size(), from.size());
  }
  using range_at = block_at<typename decltype(to)::value_type, typename decltype(from)::value_type>;
  return pieces_between<range_at>{endpoints_of<Dst, Src>(dst, src),
                                  sizeof(element_t<Dst>),
                                  to.size(),
                                  {to.data(), from.data(), block_size},
                                  {std::as_bytes(to), std::as_bytes(from)}};
}

template <class DstId, class SrcId>
void copy_flat_blocks(const pieces_between<block_at<DstId, SrcId>>& pieces, const request& call) {
  const auto list_of = [&]<class Id>(std::span<const std::byte> ids, Id /*type*/) {
    return id_list{
        {const_cast<std::byte*>(ids.data()), ids.size()}, sizeof(Id), std::is_signed_v<Id>};
  };
  const std::size_t block_size = pieces.range_at.block_size;
  if (sizeof(DstId) > 8 || sizeof(SrcId) > 8 || block_size > pieces.dst_elements ||
      !try_copy_rows({pieces.both, block_size * pieces.element_size,
                      list_of(pieces.lists[0], DstId{}), list_of(pieces.lists[1], SrcId{})},
                     call)) {
    copy_pieces(pieces, call);
  }
}

[[nodiscard]] inline pair_list pairs_of(std::span<const copy_pair> pairs) noexcept {
  static_assert(std::is_standard_layout_v<copy_pair> && sizeof(copy_pair) == sizeof(pair_ref));
  return {pairs.data(), pairs.size()};
}

template <class Pieces>
void copy_on(const Pieces& pieces, stream_ref stream, const copy_options& options) {
  const stream_handle handle = handle_of(stream);
  copy_pieces(pieces, request{&handle, options});
}

template <class Pieces>
[[nodiscard]] route explain_on(const Pieces& pieces, stream_ref stream,
                               const copy_options& options) {
  const stream_handle handle = handle_of(stream);
  return explained(&handle, options, [&](const request& call) { copy_pieces(pieces, call); });
}

template <class Pieces>
[[nodiscard]] prepared_batch prepare(const Pieces& pieces, const copy_options& options) {
  return access::make<prepared_batch>(prepare_pieces(pieces, options), options);
}

}  // namespace detail

/// Copies pieces of `src` into `dst` as one operation on the stream.
///
/// `pieces` is a braced list of `piece`, or a contiguous range of them in host memory. The call
/// reads the list, so it may be reused on return.
///
/// The pieces are copied in no particular order, so a destination must overlap no other destination
/// and no source. Empty pieces are allowed. Consecutive pieces that are adjacent in both source and
/// destination are merged.
///
/// **Blocks** as `copy` does. If the list is pinned or managed, or an asynchronous copy has yet to
/// write it, the call first waits for the stream, so prefer a `std::vector` or braces.
///
/// **Throws** `invalid_argument`, naming the piece, if one is out of range or overlaps another.
/// Otherwise it throws as `copy` does.
template <copy_operand Dst, copy_operand Src>
void copy_batch(Dst&& dst, Src&& src, detail::list_of<piece> pieces, stream_ref stream,
                const copy_options& options = {}) {
  detail::copy_on(detail::listed_pieces<Dst, Src>(dst, src, pieces), stream, options);
}

/// The same for a list of `copy_pair`, each with its own operands, contiguous or strided, in any
/// kind of memory.
///
/// **Throws** `invalid_argument` also if the two sides of a pair differ in size.
inline void copy_batch(detail::list_of<copy_pair> pairs, stream_ref stream,
                       const copy_options& options = {}) {
  detail::copy_on(detail::pairs_of(pairs), stream, options);
}

/// Copies block `src_ids[i]` of `src` to block `dst_ids[i]` of `dst`, as one batch.
///
/// A block has `block_size` elements. The ids are braced lists, or contiguous ranges of any integer
/// type in host memory, and are read as `copy_batch` reads its list. For several layers, padded
/// lists or ids on the GPU, use the overload in `blocks.hpp`.
///
/// **Throws** as `copy_batch` does, and `invalid_argument` if the two lists differ in length.
template <copy_operand Dst, copy_operand Src, detail::id_range DstIds = std::initializer_list<int>,
          detail::id_range SrcIds = std::initializer_list<int>>
void copy_blocks(Dst&& dst, Src&& src, const DstIds& dst_ids, const SrcIds& src_ids,
                 std::size_t block_size, stream_ref stream, const copy_options& options = {}) {
  const detail::stream_handle handle = detail::handle_of(stream);
  detail::copy_flat_blocks(detail::block_pieces<Dst, Src>(dst, src, dst_ids, src_ids, block_size),
                           {&handle, options});
}

/// Returns the route that `copy_batch` would take, as `explain` does for `copy`.
///
/// **Throws** what the batch would throw before it queues anything.
template <copy_operand Dst, copy_operand Src>
route explain_batch(Dst&& dst, Src&& src, detail::list_of<piece> pieces, stream_ref stream,
                    const copy_options& options = {}) {
  return detail::explain_on(detail::listed_pieces<Dst, Src>(dst, src, pieces), stream, options);
}

/// The same for a list of `copy_pair`.
inline route explain_batch(detail::list_of<copy_pair> pairs, stream_ref stream,
                           const copy_options& options = {}) {
  return detail::explain_on(detail::pairs_of(pairs), stream, options);
}

/// The same for `copy_blocks`.
template <copy_operand Dst, copy_operand Src, detail::id_range DstIds = std::initializer_list<int>,
          detail::id_range SrcIds = std::initializer_list<int>>
route explain_blocks(Dst&& dst, Src&& src, const DstIds& dst_ids, const SrcIds& src_ids,
                     std::size_t block_size, stream_ref stream, const copy_options& options = {}) {
  const auto pieces = detail::block_pieces<Dst, Src>(dst, src, dst_ids, src_ids, block_size);
  const detail::stream_handle handle = detail::handle_of(stream);
  return detail::explained(&handle, options, [&](const detail::request& call) {
    detail::copy_flat_blocks(pieces, call);
  });
}

/// Checks and lays out a batch once, for `copy(prepared, stream)` or `exchange`.
///
/// **Blocks** when allocating a `pinned_host_buffer` would, and on first use as `copy` does.
///
/// **Throws** what `copy_batch` would, and `invalid_argument` for an operand that is a temporary
/// container.
template <copy_operand Dst, copy_operand Src>
[[nodiscard]] prepared_batch prepare_batch(Dst&& dst, Src&& src, detail::list_of<piece> pieces,
                                           const copy_options& options = {}) {
  return detail::prepare(detail::listed_pieces<Dst, Src>(dst, src, pieces), options);
}

/// The same for a list of `copy_pair`.
[[nodiscard]] inline prepared_batch prepare_batch(detail::list_of<copy_pair> pairs,
                                                  const copy_options& options = {}) {
  return detail::prepare(detail::pairs_of(pairs), options);
}

/// The same for the arguments of `copy_blocks`.
template <copy_operand Dst, copy_operand Src, detail::id_range DstIds = std::initializer_list<int>,
          detail::id_range SrcIds = std::initializer_list<int>>
[[nodiscard]] prepared_batch prepare_blocks(Dst&& dst, Src&& src, const DstIds& dst_ids,
                                            const SrcIds& src_ids, std::size_t block_size,
                                            const copy_options& options = {}) {
  return detail::prepare(detail::block_pieces<Dst, Src>(dst, src, dst_ids, src_ids, block_size),
                         options);
}

GPUFERRY_DETAIL_HINT(copy_batch, keep_the_list_in_host_memory_such_as_a_std_vector, ...);
GPUFERRY_DETAIL_HINT(copy_batch, keep_the_list_in_host_memory_such_as_a_std_vector,
                     detail::hint::anything, detail::hint::anything, detail::list_of<piece>, ...);
GPUFERRY_DETAIL_HINT(copy_blocks, keep_the_list_in_host_memory_such_as_a_std_vector, ...);
GPUFERRY_DETAIL_HINT(explain_batch, keep_the_list_in_host_memory_such_as_a_std_vector, ...);
GPUFERRY_DETAIL_HINT(explain_batch, keep_the_list_in_host_memory_such_as_a_std_vector,
                     detail::hint::anything, detail::hint::anything, detail::list_of<piece>, ...);
GPUFERRY_DETAIL_HINT(explain_blocks, keep_the_list_in_host_memory_such_as_a_std_vector, ...);
GPUFERRY_DETAIL_HINT(prepare_batch, keep_the_list_in_host_memory_such_as_a_std_vector, ...);
GPUFERRY_DETAIL_HINT(prepare_batch, keep_the_list_in_host_memory_such_as_a_std_vector,
                     detail::hint::anything, detail::hint::anything, detail::list_of<piece>, ...);
GPUFERRY_DETAIL_HINT(prepare_blocks, keep_the_list_in_host_memory_such_as_a_std_vector, ...);

}  // namespace GPUFERRY_NAMESPACE
