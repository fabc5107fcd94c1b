#pragma once

// The table of copies that most tests walk through, and one copy with its expected result.

#include <optional>
#include <ostream>
#include <vector>

#include "support/machine.hpp"
#include "support/memory.hpp"

namespace gpuferry_test {

/// A pageable copy of this size is large enough for the library to stage it.
inline constexpr std::size_t large = 4 * mib + 13;

struct copy_case {
  place dst;
  place src;
  gf::copy_options options{};

  [[nodiscard]] bool has(kind what) const { return dst.what == what || src.what == what; }
  [[nodiscard]] bool host_to_host() const { return !dst.on_gpu() && !src.on_gpu(); }

  /// Whether a small flat copy is left to the driver's own staging, which may block.
  [[nodiscard]] bool driver_stages() const {
    return options.path == gf::path::automatic && dst.on_gpu() && src.on_gpu() &&
           dst.device != src.device && !has(kind::pool) && !peer_capable(src.device, dst.device);
  }

  /// Whether the library promises to return without waiting for the stream.
  [[nodiscard]] bool returns_early() const { return !driver_stages() && batch_returns_early(); }

  [[nodiscard]] bool batch_returns_early() const {
    if (options.pageable == gf::pageable::async) return true;
    if (has(kind::pageable) || host_to_host()) return false;
    const bool between_gpus = dst.on_gpu() && src.on_gpu() && dst.device != src.device;
    return !(between_gpus && options.path == gf::path::uva && !direct(src.device, dst.device));
  }

  friend std::ostream& operator<<(std::ostream& out, const copy_case& shown) {
    out << shown.src << " to " << shown.dst << " by " << shown.options.path;
    out << ", priority " << static_cast<int>(shown.options.priority);
    return out << (shown.options.pageable == gf::pageable::async ? ", async" : "");
  }
};

/// At least one copy for each executor and direction that this machine can run.
inline std::vector<copy_case> every_path() {
  const place gpu{kind::device};
  const place pinned{kind::pinned};
  const place pageable{kind::pageable};
  const gf::copy_options staged{.path = gf::path::host_staged};
  std::vector<copy_case> cases{
      {gpu, gpu},
      {gpu, gpu, {.path = gf::path::peer}},
      {gpu, gpu, {.path = gf::path::uva}},
      {gpu, gpu, staged},
      {{kind::pool}, {kind::pool}, staged},
      {gpu, pinned},
      {pinned, gpu},
      {gpu, pageable},
      {pageable, gpu},
      {gpu, pageable, async_form},
      {pageable, gpu, async_form},
      {pinned, pageable},
      {pageable, pinned, async_form},
  };
  if (gpu_count() > 1) {
    const place other{kind::device, 1};
    cases.insert(cases.end(), {{other, gpu},
                               {gpu, other},
                               {{kind::pool, 1}, {kind::pool}},
                               {other, gpu, {.path = gf::path::uva}},
                               {other, gpu, staged},
                               {gpu, other, staged}});
  }
  return cases;
}

inline std::vector<copy_case> every_path_at(gf::priority level) {
  std::vector<copy_case> cases = every_path();
  for (copy_case& each : cases) each.options.priority = level;
  return cases;
}

/// A copy between the middles of two regions, whose other bytes must stay as they are.
class transfer {
 public:
  transfer(const copy_case& what, std::size_t size, std::size_t dst_offset = 67,
           std::size_t src_offset = 129)
      : options_{what.options},
        source_{pattern(src_offset + size + guard, size)},
        before_{pattern(dst_offset + size + guard, ~size)},
        after_{before_},
        dst_region_{what.dst, before_},
        src_region_{what.src, source_},
        dst_{dst_region_.part(dst_offset, size)},
        src_{src_region_.part(src_offset, size)} {
    std::copy_n(source_.data() + src_offset, size, after_.data() + dst_offset);
  }

  void copy(gf::stream_ref stream) const { copy_operands(dst_, src_, stream, options_); }
  [[nodiscard]] gf::route explain(gf::stream_ref stream) const {
    return explain_operands(dst_, src_, stream, options_);
  }

  /// Puts the destination back as it was before the copy.
  void undo() { dst_region_.write(before_); }

  void check_arrived() const {
    CHECK_BYTES(dst_region_.read(), after_);
    CHECK_BYTES(src_region_.read(), source_);
  }

  void check_untouched() const { CHECK_BYTES(dst_region_.read(), before_); }

  /// Copies and checks the data. On the simulator it also checks the links crossed, where given.
  void run(gf::stream_ref stream, const std::optional<traffic>& expected = {}) const {
    if (simulated() && expected) explain_and_reset_traffic([&] { return explain(stream); });
    copy(stream);
    stream.synchronize();
    if (simulated() && expected) CHECK(traffic::observed() == *expected);
    check_arrived();
  }

 private:
  static constexpr std::size_t guard = 131;

  gf::copy_options options_;
  bytes source_;
  bytes before_;
  bytes after_;
  region dst_region_;
  region src_region_;
  operand dst_;
  operand src_;
};

}  // namespace gpuferry_test
