#pragma once

// What a profiled process leaves for the launcher. Each process maps one such file, so its figures
// survive however it ends. The format is private, and does not outlast the run.

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>

namespace gpuferry_run {

/// Names the folder for the files. If it is set, the preload library only watches.
inline constexpr const char* profile_variable = "GPUFERRY_RUN_PROFILE";
/// If this is set too, each file ends with a ring of events.
inline constexpr const char* trace_variable = "GPUFERRY_RUN_TRACE";

enum class memory : std::uint8_t { pageable, pinned, device, managed, other };
enum class operation : std::uint8_t { copy, peer_copy, rows, batch, pinned_allocation };

/// What a call did. Calls of different kinds from one line are counted apart.
struct call_kind {
  operation what = operation::copy;
  memory dst = memory::other;
  memory src = memory::other;

  friend auto operator<=>(const call_kind&, const call_kind&) = default;
};

/// Times are in nanoseconds.
struct totals {
  std::uint64_t calls = 0;
  std::uint64_t bytes = 0;
  std::uint64_t time = 0;            ///< In the calls, without `waiting`.
  std::uint64_t waiting = 0;         ///< For the stream's earlier work.
  std::uint64_t blocking_bytes = 0;  ///< Of the calls that waited for their copies.
  std::uint64_t blocking_time = 0;
  std::uint64_t calls_without_peer_access = 0;
  std::uint64_t saved_by_run = 0;
  std::uint64_t saved_by_batch = 0;
  std::uint64_t saved_by_pinning = 0;

  totals& operator+=(const totals& more) noexcept {
    calls += more.calls;
    bytes += more.bytes;
    time += more.time;
    waiting += more.waiting;
    blocking_bytes += more.blocking_bytes;
    blocking_time += more.blocking_time;
    calls_without_peer_access += more.calls_without_peer_access;
    saved_by_run += more.saved_by_run;
    saved_by_batch += more.saved_by_batch;
    saved_by_pinning += more.saved_by_pinning;
    return *this;
  }
};

/// Names are offsets into `profile_file::text`, where 0 is the empty one.
struct frame {
  std::uint32_t file = 0;      ///< The executable or library, or Python's source file.
  std::uint32_t function = 0;  ///< Only for Python.
  std::uint64_t place = 0;     ///< The return address within that file, or Python's line.
};

struct site {
  static constexpr std::size_t max_frames = 8;

  call_kind kind;
  bool is_python = false;
  std::uint32_t depth = 0;  ///< 0 for the sites that gather what the table has no room for.
  std::array<frame, max_frames> frames{};
  totals sums;
};

struct event {
  std::uint64_t start;  ///< On the monotonic clock.
  std::uint64_t time;
  std::uint64_t waiting;
  std::uint64_t bytes;
  std::uint32_t site;
  std::uint32_t thread;
};

struct profile_file {
  static constexpr std::uint32_t current_version = 1;
  static constexpr std::size_t max_sites = 4096;
  static constexpr std::size_t max_events = 1 << 18;

  std::uint32_t version;
  std::uint32_t process;
  std::uint32_t site_count;
  std::uint32_t text_bytes;
  std::uint64_t event_count;  ///< The ring has the latest of them.
  std::filesystem::file_time_type first_call;
  std::array<char, 256> command;  ///< With a space after each word.
  std::array<site, max_sites> sites;
  std::array<char, std::size_t{1} << 18> text;
};

}  // namespace gpuferry_run
