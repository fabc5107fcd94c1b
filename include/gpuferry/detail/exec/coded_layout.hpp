#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <gpuferry/detail/cuda/codec_module.hpp>
#include <gpuferry/detail/cuda/memcpy.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Where some tiles lie. In a window, each that is not null replaces the layout's own.
struct tile_places {
  std::byte* fixed = nullptr;
  std::byte* spill = nullptr;
  std::uintptr_t spill_origin = 0;
};

/// Runs of values on one GPU, and where their tiles lie. Its windows count in the bytes of the
/// tiles' fixed parts, and hold whole tiles.
class coded_layout {
 public:
  explicit coded_layout(float_format type) noexcept : format_{type} {}

  /// `owner` is that of `tiles.fixed`, since no driver copy may cross from one allocation to the
  /// next.
  void add(std::byte* values, std::size_t bytes, const tile_places& tiles = {},
           const void* owner = nullptr) {
    const std::size_t count = bytes / format_.value_bytes();
    const bool continues = !runs_.empty() && runs_.back().owner == owner &&
                           end_of_fixed(runs_.back()) == address_of(tiles.fixed);
    host_ranges_ += continues ? 0 : 1;
    runs_.push_back({address_of(values), count, address_of(tiles.fixed), address_of(tiles.spill),
                     this->tiles() + ceil_div(count, kernel::tile_values), owner, continues});
    value_bytes_ += bytes;
  }

  [[nodiscard]] kernel::tile_format format() const noexcept { return format_; }
  [[nodiscard]] std::size_t tiles() const noexcept {
    return runs_.empty() ? 0 : runs_.back().end_tile;
  }
  [[nodiscard]] std::size_t fixed_bytes() const noexcept { return tiles() * format_.fixed_bytes(); }
  [[nodiscard]] std::size_t value_bytes() const noexcept { return value_bytes_; }
  [[nodiscard]] std::size_t host_ranges() const noexcept { return host_ranges_; }

  /// Enqueues the kernels for a window. They must have been loaded in the stream's context.
  [[gnu::noinline]] void code(kernel::coding way, const layout_window& part,
                              const tile_places& instead, const resolved_stream& stream,
                              const launch_limits& limits) const {
    const codec_module& kernels = codec_modules().of(*stream.context);
    kernel::codec_arguments job{instead.spill_origin, 0, 0, {}};
    std::size_t used = 0;
    const auto launch = [&] {
      kernels.launch(way, format_.type, job, stream, limits);
      used = job.tiles = 0;
    };
    for_each_in(part, [&](const run& each, std::size_t tiles_before) {
      if (used == kernel::codec_arguments::capacity) {
        launch();
      }
      const auto place = [&](std::byte* replacement, std::uintptr_t own, std::size_t pitch) {
        return replacement != nullptr ? address_of(replacement) + tiles_before * pitch : own;
      };
      job.tiles += static_cast<kernel::u32>(ceil_div(each.count, kernel::tile_values));
      job.runs[used++] = {each.values, place(instead.fixed, each.fixed, format_.fixed_bytes()),
                          place(instead.spill, each.spill, format_.spill_pitch()),
                          static_cast<kernel::u32>(each.count), job.tiles};
    });
    launch();
  }

  /// Calls `visit(own, offset in the window, bytes)` for each range of a window's fixed parts.
  template <class Visit>
  void for_each_host_range(const layout_window& part, Visit visit) const {
    std::uintptr_t start = 0;
    std::size_t offset = 0;
    for_each_in(part, [&](const run& each, std::size_t tiles_before) {
      const std::size_t next = tiles_before * format_.fixed_bytes();
      if (next == 0 || !each.continues) {
        if (next != 0) {
          visit(as_pointer(start), offset, next - offset);
        }
        start = each.fixed;
        offset = next;
      }
    });
    visit(as_pointer(start), offset, part.bytes - offset);
  }

 private:
  struct run {
    std::uintptr_t values;
    std::size_t count;
    std::uintptr_t fixed;
    std::uintptr_t spill;
    std::size_t end_tile;
    const void* owner;
    bool continues;  ///< Its fixed parts follow those of the run before.
  };

  [[nodiscard]] std::uintptr_t end_of_fixed(const run& each) const noexcept {
    return each.fixed + ceil_div(each.count, kernel::tile_values) * format_.fixed_bytes();
  }

  /// Visits the runs in a window, cut at its ends and to what a kernel can count.
  template <class Visit>
  void for_each_in(const layout_window& part, Visit visit) const {
    constexpr std::size_t most_tiles = 1 << 21;
    const std::size_t first = part.offset / format_.fixed_bytes();
    const std::size_t end = first + part.bytes / format_.fixed_bytes();
    auto current = std::partition_point(runs_.begin(), runs_.end(),
                                        [&](const run& each) { return each.end_tile <= first; });
    for (std::size_t tile = first; tile < end; current += tile == current->end_tile ? 1 : 0) {
      const std::size_t skipped = tile - (current == runs_.begin() ? 0 : current[-1].end_tile);
      const std::size_t tiles = std::min(std::min(current->end_tile, end) - tile, most_tiles);
      run cut = *current;
      cut.values += skipped * kernel::tile_values * format_.value_bytes();
      cut.count = std::min(cut.count - skipped * kernel::tile_values, tiles * kernel::tile_values);
      cut.fixed += skipped * format_.fixed_bytes();
      cut.spill += skipped * format_.spill_pitch();
      visit(cut, tile - first);
      tile += tiles;
    }
  }

  kernel::tile_format format_;
  std::vector<run> runs_;
  std::size_t value_bytes_ = 0;
  std::size_t host_ranges_ = 0;
};

}  // namespace GPUFERRY_NAMESPACE::detail
