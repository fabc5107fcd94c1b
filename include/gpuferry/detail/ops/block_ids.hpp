#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <gpuferry/detail/exec/id_reader.hpp>
#include <gpuferry/detail/exec/layered_layout.hpp>
#include <gpuferry/detail/ops/flat_copy.hpp>
#include <gpuferry/detail/ops/host_lists.hpp>
#include <gpuferry/detail/ops/kernel_use.hpp>
#include <gpuferry/detail/plan/overlap.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// One side's list of block ids, described. Those in host memory have been read.
class block_ids {
 public:
  block_ids(const id_list& given, const blocks_ref& blocks, bool of_source,
            const call_context& call)
      : given_{&given}, blocks_{&blocks}, workers_{&call.state.workers}, of_source_{of_source} {
    if (given.counted != 0) {
      all_name_blocks_ = given.counted <= limit_;
      are_consecutive_ = true;
      return;
    }
    where_ = describe_scattered(given.memory,
                                of_source ? "list of source ids" : "list of destination ids",
                                call.stream, call.state);
    on_gpu_ = !where_.on_host();
    if (where_.on_host() && !given.wraps &&
        may_be_written({where_.data, where_.bytes}, where_.kind == memory_kind::pageable,
                       call.state)) {
      on_gpu_ = call.stream->capturing && where_.kind == memory_kind::pinned && given.id_bytes >= 4;
      has_waited_ = !on_gpu_;
    }
    if (has_waited_) {
      await_list(call);
    }
    if (!on_gpu()) {
      read(where_.data);
    } else if (given.id_bytes < 4) {
      throw_invalid_argument(
          "the %s ids are on a GPU, where they must have 32 or 64 bits, but have %zu", role(),
          8 * given.id_bytes);
    } else if (address_of(where_.data) % given.id_bytes != 0) {
      throw_invalid_argument("the %s ids are read on a GPU, so they must be aligned to %zu bytes",
                             role(), given.id_bytes);
    }
  }

  /// Negative ones are padding. Empty while they are only on the GPU, or only counted.
  id_values values;

  /// Gives a list that is only counted its `values`.
  void write_out() {
    for (std::size_t id = values.size(); id < given_->counted; ++id) {
      values.push_back(static_cast<kernel::i64>(id));
    }
  }

  [[nodiscard]] std::size_t first() const noexcept {
    return values.empty() ? 0 : static_cast<std::size_t>(values.front());
  }

  /// Whether a kernel is to read them where they are, as a graph does with pinned ones.
  [[nodiscard]] bool on_gpu() const noexcept { return on_gpu_; }
  [[nodiscard]] bool has_waited() const noexcept { return has_waited_; }
  [[nodiscard]] const operand& where() const noexcept { return where_; }
  [[nodiscard]] kernel_ids for_kernel() const noexcept {
    if (on_gpu()) {
      return {given_};
    }
    return all_name_blocks_ && are_consecutive_ ? kernel_ids{.first = first()}
                                                : kernel_ids{.on_host = values};
  }

  /// Whether a kernel in that context can read them. `local` is an operand on its GPU, if there is
  /// one.
  [[nodiscard]] bool readable_by(const cuda_context& gpu, const operand& local,
                                 process_state& state) const {
    if (!on_gpu()) {
      return true;
    }
    if (where_.on_device() && where_.device != gpu.device &&
        !(local.on_device() && local.device == gpu.device &&
          is_direct(link_between(local, where_, path::automatic, state)) &&
          kernels_may_access_peer(local, where_, state))) {
      return false;
    }
    return !where_.unreachable_by_kernels && kernel_reaches(gpu, where_, nullptr);
  }

  /// Brings them from the GPU, once the stream has got here.
  void fetch(const stream_handle& stream) {
    if (on_gpu()) {
      std::vector<std::byte> bytes(where_.bytes);
      copy_flat({{bytes.data(), bytes.size()}, given_->memory}, {&stream, {}});
      read(bytes.data());
    }
  }

  /// For `explain`, which must not wait: ids in range that do not merge.
  void assume_scattered() {
    for (std::size_t left = on_gpu() ? given_->size() : 0; left != 0; --left) {
      values.push_back(limit_ == 0 ? -1 : static_cast<kernel::i64>((left - 1) % limit_));
    }
  }

  [[nodiscard]] bool is_padding(std::size_t pair) const noexcept {
    return !values.empty() && values[pair] < 0;
  }

  void make_padding(std::size_t pair) noexcept {
    values[pair] = -1;
    all_name_blocks_ = false;
  }

  /// Says that some of the `values` have been taken out.
  void note_gaps() noexcept { are_consecutive_ = false; }

  /// Whether they have been read, and each names a block: none is padding or out of range.
  [[nodiscard]] bool all_name_blocks() const noexcept { return all_name_blocks_; }

  /// Whether they name blocks that lie end to end, in that order.
  [[nodiscard]] bool name_one_range() const noexcept {
    return all_name_blocks() && are_consecutive_ && blocks_->stride == blocks_->block_bytes;
  }

  /// Whether it is quick to see that they name distinct blocks.
  [[nodiscard]] bool are_plainly_distinct() const {
    if (!all_name_blocks() || are_consecutive_) {
      return all_name_blocks();
    }
    // From 1, since a conflict of 0 is none.
    const address_range all{
        1, static_cast<std::uintptr_t>(*std::max_element(values.begin(), values.end())) + 2};
    if (written_cells::words_for(all, 0) > values.size() + 1) {
      return false;
    }
    written_cells named{all, 0};
    return all_where(values, [&](kernel::i64 id) {
      const std::uintptr_t cell = all.begin + static_cast<std::uintptr_t>(id);
      return named.write({cell, cell + 1}) == 0;
    });
  }

  /// Throws `invalid_argument` for an id of the host's that is out of range. One from the GPU
  /// becomes padding, and the last such is returned.
  kernel::id_error check_range(const block_ids& other) {
    kernel::id_error found{};
    for (std::size_t pair = 0; pair < values.size(); ++pair) {
      if (values[pair] < static_cast<kernel::i64>(limit_) || other.is_padding(pair)) {
        continue;
      }
      const kernel::u64 id = values[pair] == INT64_MAX ? std::max<kernel::u64>(largest_, INT64_MAX)
                                                       : static_cast<kernel::u64>(values[pair]);
      if (!on_gpu()) {
        throw_invalid_argument(
            "pair %zu has the %s id %llu, which is out of range: layer %zu has %zu blocks", pair,
            role(), id, blocks_->shortest_layer(), limit_);
      }
      found = kernel::id_error::of(id, of_source_, pair);
      make_padding(pair);
    }
    return found;
  }

 private:
  [[nodiscard]] const char* role() const noexcept { return of_source_ ? "source" : "destination"; }

  void read(const std::byte* data) {
    const id_summary found = id_reader::read(*given_, data, values, *workers_);
    all_name_blocks_ = found.highest < limit_;
    are_consecutive_ = found.are_consecutive;
    if (found.highest > INT64_MAX && (given_->wraps || !given_->is_signed)) {
      settle_high_bits();
    }
  }

  /// For ids that look negative but are no padding: those that wrap, and vast unsigned ones.
  [[gnu::cold]] void settle_high_bits() noexcept {
    const auto limit = static_cast<kernel::i64>(limit_);
    for (kernel::i64& id : values) {
      if (id < 0 && given_->is_signed && id >= -limit) {
        id += limit;
      } else if (id < 0) {
        largest_ = static_cast<kernel::u64>(std::exchange(id, INT64_MAX));
      }
    }
    all_name_blocks_ = all_where(values, [&](kernel::i64 id) { return id < limit; });
    are_consecutive_ = false;
  }

  const id_list* given_;
  const blocks_ref* blocks_;
  worker_pool* workers_;
  bool of_source_;
  operand where_{};
  bool on_gpu_ = false;
  bool has_waited_ = false;
  std::size_t limit_ = blocks_->blocks_in(blocks_->shortest_layer());
  bool all_name_blocks_ = false;
  bool are_consecutive_ = false;
  kernel::u64 largest_ = 0;  ///< An id too large for `values`, which have INT64_MAX in its place.
};

}  // namespace GPUFERRY_NAMESPACE::detail
