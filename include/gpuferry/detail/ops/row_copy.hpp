#pragma once

#include <cstddef>
#include <memory>
#include <utility>

#include <gpuferry/detail/exec/indexed_layout.hpp>
#include <gpuferry/detail/ops/block_ids.hpp>
#include <gpuferry/detail/ops/scattered_transfer.hpp>

// Gathers and scatters: many rows of one table on the host, to or from one range on a GPU.
namespace GPUFERRY_NAMESPACE::detail {

/// One side of a copy of blocks, in a single layer.
struct rows_side {
  const blocks_ref& blocks;
  operand memory;
};

/// Whether the workers should move so many rows between these two, given ids that suit them.
[[nodiscard]] inline bool workers_pick_rows(const rows_side& dst, const rows_side& src,
                                            std::size_t rows, const call_context& call) noexcept {
  const bool gathers = src.memory.on_host();
  const operand& host = gathers ? src.memory : dst.memory;
  if (dst.blocks.layers != 1 || !host.on_host() || !(gathers ? dst : src).memory.on_device()) {
    return false;
  }
  if (host.is_pageable()) {
    return rows >= tuning::indexed_rows_from;
  }
  const copy_options& options = call.arguments.options;
  return rows >= tuning::indexed_pinned_rows_from &&
         dst.blocks.block_bytes <= tuning::widest_indexed_pinned_row && !call.stream->capturing &&
         options.path == path::automatic && options.priority != priority::urgent &&
         (options.kernels == kernels::automatic ? call.state.kernel_use.load() : options.kernels) !=
             kernels::prefer;
}

/// For sides of which that holds. False, with nothing done, unless the ids are all in range, and
/// those of the GPU's side name one range.
[[nodiscard]] inline bool copy_rows(rows_side dst, rows_side src, block_ids& dst_ids,
                                    block_ids& src_ids, const call_context& call) {
  const bool gathers = src.memory.on_host();
  block_ids& picking = gathers ? src_ids : dst_ids;
  const block_ids& in_order = gathers ? dst_ids : src_ids;
  if (!in_order.name_one_range() || !picking.all_name_blocks() || picking.name_one_range()) {
    return false;
  }
  auto& [table, host] = gathers ? src : dst;
  auto& [packed, gpu] = gathers ? dst : src;
  picking.write_out();
  picked_rows rows{table.start_of(0), table.stride, table.block_bytes, range_of_layer(table, 0),
                   std::move(picking.values)};
  host.data = rows.row(0);
  gpu.data = packed.start_of(0) + in_order.first() * rows.row_bytes;
  host.bytes = gpu.bytes = rows.bytes();
  scattered_transfer operation{
      dst.memory, src.memory, call,
      std::make_shared<indexed_layout>(std::move(rows), gpu.data, gathers)};
  run(operation, call);
  return true;
}

[[gnu::noinline]] GPUFERRY_DETAIL_ENTRY bool try_copy_rows(const rows_call& given,
                                                           const request& arguments) {
  const std::size_t count = given.dst_ids.size();
  if (count < tuning::indexed_flat_rows_from || given.row_bytes == 0 ||
      given.row_bytes > std::min(given.both.dst.bytes, given.both.src.bytes)) {
    return false;
  }
  bool done = false;
  operation_name name{"batch", count, "pieces"};
  with_stream(arguments, name, [&](const call_context& call) {
    const auto blocks_of = [&](const memory_ref& side) {
      return blocks_ref::of({side}, 1, given.row_bytes, 0, 0, 0);
    };
    const blocks_ref to = blocks_of(given.both.dst);
    const blocks_ref from = blocks_of(given.both.src);
    try {
      name.dst = describe_scattered(given.both.dst, "destination", call.stream, call.state);
      name.src = describe_scattered(given.both.src, "source", call.stream, call.state);
    } catch (const invalid_argument&) {
      return;  // A batch asks less: only about the parts that it uses.
    }
    const rows_side dst{to, *name.dst};
    const rows_side src{from, *name.src};
    const auto is_plain = [&](const id_list& ids) {
      return !is_known_to_cuda(ids.memory.data) &&
             !may_be_written({ids.memory.data, ids.memory.bytes}, true, call.state);
    };
    if (workers_pick_rows(dst, src, count, call) && is_plain(given.dst_ids) &&
        is_plain(given.src_ids)) {
      block_ids dst_ids{given.dst_ids, to, false, call};
      block_ids src_ids{given.src_ids, from, true, call};
      done = dst_ids.are_plainly_distinct() && copy_rows(dst, src, dst_ids, src_ids, call);
    }
  });
  return done;
}

}  // namespace GPUFERRY_NAMESPACE::detail
