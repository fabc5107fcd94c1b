#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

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
      : given_{&given}, blocks_{&blocks}, of_source_{of_source} {
    if (given.counted != 0) {
      highest_ = given.counted - 1;
      are_consecutive_ = true;
      return;
    }
    where_ = describe_scattered(given.memory,
                                of_source ? "list of source ids" : "list of destination ids",
                                call.stream, call.state);
    on_gpu_ = !where_.on_host();
    if (where_.on_host() && may_be_written({where_.data, where_.bytes},
                                           where_.kind == memory_kind::pageable, call.state)) {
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
    }
  }

  /// Negative ones are padding. Empty while they are only on the GPU, or only counted.
  std::vector<kernel::i64> values;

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
    return {on_gpu() ? given_ : nullptr, values};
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
    highest_ = UINT64_MAX;
  }

  /// Whether they have been read, and each names a block: none is padding or out of range.
  [[nodiscard]] bool all_name_blocks() const noexcept { return highest_ < limit_; }

  /// Whether they name blocks that lie end to end, in that order.
  [[nodiscard]] bool name_one_range() const noexcept {
    return all_name_blocks() && are_consecutive_ && blocks_->stride == blocks_->block_bytes;
  }

  /// Whether it is quick to see that they name distinct blocks.
  [[nodiscard]] bool are_plainly_distinct() const {
    if (!all_name_blocks() || are_consecutive_) {
      return all_name_blocks();
    }
    const address_range all{1, highest_ + 2};  // From 1, since a conflict of 0 is none.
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
    switch (given_->id_bytes) {
      case 1:
        return given_->is_signed ? read_as<std::int8_t>(data) : read_as<std::uint8_t>(data);
      case 2:
        return given_->is_signed ? read_as<std::int16_t>(data) : read_as<std::uint16_t>(data);
      case 4:
        return given_->is_signed ? read_as<std::int32_t>(data) : read_as<std::uint32_t>(data);
      default:
        return given_->is_signed ? read_as<std::int64_t>(data) : read_as<std::uint64_t>(data);
    }
  }

  template <class Id>
  void read_as(const std::byte* data) {
    values.resize(given_->size());
    kernel::u64 highest = 0;
    kernel::u64 breaks = 0;
    kernel::u64 next = 0;
    for (kernel::i64& value : values) {
      Id id = 0;
      std::memcpy(&id, std::exchange(data, data + sizeof id), sizeof id);
      if (std::in_range<kernel::i64>(id)) {
        value = static_cast<kernel::i64>(+id);
      } else {
        value = INT64_MAX;
        largest_ = static_cast<kernel::u64>(+id);
      }
      const auto as_unsigned = static_cast<kernel::u64>(value);
      highest = std::max(highest, as_unsigned);
      breaks += &value != values.data() && as_unsigned != next ? 1 : 0;
      next = as_unsigned + 1;
    }
    highest_ = highest;
    are_consecutive_ = breaks == 0;
  }

  const id_list* given_;
  const blocks_ref* blocks_;
  bool of_source_;
  operand where_{};
  bool on_gpu_ = false;
  bool has_waited_ = false;
  std::size_t limit_ = blocks_->blocks_in(blocks_->shortest_layer());
  kernel::u64 highest_ = UINT64_MAX;  ///< As read, where a negative id counts as a very high one.
  bool are_consecutive_ = false;
  kernel::u64 largest_ = 0;  ///< An id too large for `values`, which have INT64_MAX in its place.
};

}  // namespace GPUFERRY_NAMESPACE::detail
