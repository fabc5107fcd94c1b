#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <string>

#include <gpuferry/detail/ipc/importing.hpp>
#include <gpuferry/detail/mpi/mpi_entry_points.hpp>

/// The sizes that shape transfers between ranks. All ranks must have the same, so a change is a new
/// `protocol_version`.
namespace GPUFERRY_NAMESPACE::detail::mpi_impl::limits {

inline constexpr int protocol_version = 5;

/// Up to here a message follows its offer unasked, in one piece, and never by IPC.
inline constexpr std::size_t small_message = 256 * kib;

/// From here, messages that a CUDA-aware MPI could take are timed both ways. Their sender waits for
/// a reply until that is settled, which under this size it would not in MPI either.
inline constexpr std::size_t timed_from = 32 * kib;

/// Up to here a collective of small parts is one call to MPI's own.
inline constexpr std::size_t small_collective = 4 * mib;

/// Ranks that share a time-sliced GPU move less than this through the host. A context switch takes
/// about 150 µs on an H100, and IPC needs two.
inline constexpr std::size_t time_sliced_ipc_from = 3 * mib / 2;
/// The same for a message that would need a bounce buffer, and has shared memory to go through.
inline constexpr std::size_t time_sliced_bounce_from = 8 * mib;

/// From here a message between machines is compressed, if its sender permits that.
inline constexpr std::size_t compressed_from = 1 * mib;

inline constexpr std::size_t slots = 4;
inline constexpr std::size_t chunks_to_aim_for = 8;
inline constexpr std::size_t largest_staged_chunk = 4 * mib;
inline constexpr std::size_t largest_mpi_message = 1 * gib;  ///< Counts are ints.

/// Up to here a small message takes a smaller part of shared memory, and of a quota.
inline constexpr std::size_t tiny_message = 32 * kib;

/// Ranks on one machine stage a message in the sender's shared memory, while that has enough blocks
/// free. As many blocks again follow those for tiny messages.
inline constexpr std::size_t shared_block_bytes = small_message;
inline constexpr std::size_t shared_blocks = 64;
inline constexpr std::size_t shared_bytes = shared_blocks * (shared_block_bytes + tiny_message);
inline constexpr std::size_t small_shared_blocks = 16;
inline constexpr std::size_t largest_shared_chunk = 1 * mib;

/// From here the receiver maps the sender's own buffer, if that is the library's. Anything else
/// goes through a bounce buffer: device memory that the library keeps. CUDA packs smaller
/// allocations together.
inline constexpr std::size_t mapped_from = 2 * mib;
inline constexpr std::size_t bounce_buffer = 48 * mib;
inline constexpr std::size_t bounce_buffer_chunk = bounce_buffer / 2;
inline constexpr std::size_t cached_mappings = 256;

/// A receiver with this much in mappings that it has dropped, but that no allocation has closed
/// yet, takes messages only through bounce buffers.
inline constexpr std::size_t max_unclosed_bytes = 256 * mib;

/// The driver uploads less than this with a kernel, which waits for its process's time slice.
inline constexpr std::size_t uploaded_by_kernel_below = 32 * kib;

/// On a machine with more ranks, each pins another's shared memory only when it first needs it.
inline constexpr int most_ranks_pinned_ahead = 8;
inline constexpr std::size_t staging_pinned_ahead = 8 * mib;

/// How many ranks one exchanges messages with at a time in `all_to_all`.
inline constexpr int partners_at_once = 4;

/// How many operations with one rank may hold staging memory. A small receive may be held up by the
/// sender's stream, so there is room for more of them than a sender can have under way. Messages of
/// up to `tiny_message` count as a fraction of a small one.
inline constexpr int tiny_in_small = 16;
inline constexpr int small_sends = 8;
inline constexpr int small_receives = 2 * small_sends;
/// libfabric's tcp stops at a few dozen messages that nobody has asked for. So after this many
/// staged sends to another machine with none waited for, the next wait for a reply, even if those
/// have finished.
inline constexpr int unwaited_sends = small_sends;
inline constexpr int large_sends = 2;
inline constexpr int large_receives = 2 * large_sends;

}  // namespace GPUFERRY_NAMESPACE::detail::mpi_impl::limits

/// What two ranks say to each other to move one message.
///
///     sender                          receiver
///       offer, under the user's tag ->
///                                   <- reply, once its stream is ready        } not for a
///       start, once its stream is   ->                                        } small message
///       chunks                      ->
///                                   <- a receipt for each chunk that it fetches, unless small
///
/// With IPC or shared memory a chunk is one byte, which says that the data can be fetched. A side
/// that fails goes on to the end, so that the other never hangs, and says so with empty chunks or
/// receipts.
namespace GPUFERRY_NAMESPACE::detail::mpi_impl {

/// A bit for each block of a rank's shared memory.
using block_mask = std::uint64_t;
static_assert(limits::shared_blocks <= 8 * sizeof(block_mask));

/// Which blocks a message takes. Small ones have their own, since they keep them until somebody
/// receives them.
enum class block_class : std::uint8_t { large, small, tiny };

/// Why two ranks do not use IPC.
enum class obstacle : std::uint8_t {
  none,
  untried,
  other_machine,
  turned_off,
  other_memory,
  time_sliced,
  cannot_export,
  cannot_check,
  peer_access_off,
  cannot_open,
  corrupt,
  small_message,
  left_to_mpi,
};

/// Who moves a message that a CUDA-aware MPI could take. The library does while it is undecided.
enum class preference : std::uint8_t { undecided, try_mpi, library, mpi };

inline constexpr std::size_t size_classes = 16;

/// Each class holds the sizes up to twice those of the one before.
[[nodiscard]] inline std::size_t size_class_of(std::size_t bytes) noexcept {
  return std::min<std::size_t>(
      static_cast<std::size_t>(std::bit_width((bytes - 1) / limits::timed_from)), size_classes - 1);
}

[[nodiscard]] constexpr obstacle obstacle_from(mapping_status status) noexcept {
  switch (status) {
    case mapping_status::usable:
      break;
    case mapping_status::peer_access_off:
      return obstacle::peer_access_off;
    case mapping_status::cannot_open:
      return obstacle::cannot_open;
    case mapping_status::corrupt:
      return obstacle::corrupt;
  }
  return obstacle::none;
}

[[nodiscard]] constexpr const char* to_string(obstacle cause) noexcept {
  switch (cause) {
    case obstacle::none:
      return "the ranks share a machine, and their mapping has been checked";
    case obstacle::untried:
      return "the ranks share a machine; their first transfer checks the mapping, and goes through "
             "the host if that fails";
    case obstacle::other_machine:
      return "the ranks are on different machines";
    case obstacle::turned_off:
      return "IPC is turned off in the options of one of the ranks";
    case obstacle::other_memory:
      return "the other rank gives MPI its pointer";
    case obstacle::time_sliced:
      return "the ranks take turns on one time-sliced GPU, and switching contexts costs more than "
             "IPC saves on so little";
    case obstacle::cannot_export:
      return "the sender could not allocate or export device memory for IPC the last time";
    case obstacle::cannot_check:
      return "the receiver could not check the mapping the last time: a CUDA call failed, or the "
             "ranks do not share /dev/shm";
    case obstacle::peer_access_off:
      return to_string(mapping_status::peer_access_off);
    case obstacle::cannot_open:
      return to_string(mapping_status::cannot_open);
    case obstacle::corrupt:
      return to_string(mapping_status::corrupt);
    case obstacle::small_message:
      return "the message is small";
    case obstacle::left_to_mpi:
      return "it has moved messages of this size sooner than the library";
  }
  return "";
}

/// What a message matches by, and the rank at its other end.
struct envelope {
  static constexpr std::uint32_t of_caller = 0;
  static constexpr std::uint32_t of_collectives = 1;  ///< Each prepared exchange has a later one.

  int rank = 0;
  int tag = 0;
  std::uint32_t context = of_caller;
};

/// What the elements on the two sides of a message must agree in.
struct element_type {
  std::uint32_t size = 0;  ///< 0 for untyped bytes.
  number_kind kind = number_kind::any;
  std::uint32_t signature = 0;

  [[nodiscard]] static element_type of(const typed_memory& memory) noexcept {
    return {static_cast<std::uint32_t>(memory.size_to_match()), memory.kind, memory.signature};
  }

  /// Whether these can receive so many bytes of those.
  [[nodiscard]] bool takes(const element_type& sent, std::uint64_t bytes) const noexcept {
    if (size == 0 || sent.size == 0) {
      return size == 0 || bytes % size == 0;
    }
    return size == sent.size &&
           (signature == sent.signature || signature == 0 || sent.signature == 0) &&
           (kind == sent.kind || kind == number_kind::any || sent.kind == number_kind::any);
  }

  /// For the end of a message in which the two have the same `text`.
  [[nodiscard]] const char* remark_on(const element_type& other) const noexcept {
    return size == other.size && kind == other.kind && signature != other.signature
               ? ", of another dtype"
               : "";
  }

  [[nodiscard, gnu::cold]] std::string text() const {
    constexpr std::array names{"",
                               " (signed integers)",
                               " (unsigned integers)",
                               " (floating-point)",
                               " (bfloat16)",
                               " (complex)",
                               " (booleans)",
                               ""};
    return format("%u bytes%s", std::max(size, 1U), names[static_cast<std::size_t>(kind)]);
  }
};

struct offer {
  std::uint64_t bytes = 0;
  element_type element;
  std::uint32_t context = envelope::of_caller;
  int channel = 0;  ///< The tag of the sender's later messages; replies add 1.
  bool small = false;
  bool can_pass = false;  ///< The sender could give MPI its device pointer. If `small`, it does.
  float_format compressible = float_format::none;  ///< If the sender would compress it.
  obstacle against_ipc = obstacle::none;
  exporter from;                 ///< If there is no obstacle.
  block_mask shared_blocks = 0;  ///< If it is small, and staged in shared memory.

  [[nodiscard]] block_class blocks() const noexcept {
    if (!small) {
      return block_class::large;
    }
    return bytes <= limits::tiny_message ? block_class::tiny : block_class::small;
  }
};

enum class answer : std::uint8_t { accepted, too_small, other_element, failed };

struct reply {
  mpi_impl::answer answer = mpi_impl::answer::accepted;
  obstacle against_ipc = obstacle::none;
  bool passes_pointer = false;  ///< Whether the receiver needs no staging, whatever the message.
  preference prefers = preference::undecided;  ///< If the sender can pass.
  bool maps_user_buffers = false;  ///< Whether it will open any allocation but a bounce buffer.
  bool time_sliced = false;        ///< Whether it shares a time-sliced GPU with the sender.
  bool decompresses = false;
  std::uint64_t room = 0;  ///< Its size and elements, for the sender's error message.
  element_type element;
};

struct start {
  bool failed = false;
  bool compressed = false;
  obstacle against_ipc = obstacle::none;  ///< None means that IPC is used.
  std::uint64_t chunk_bytes = 0;
  block_mask shared_blocks = 0;  ///< If the chunks are staged in shared memory.

  // With IPC, chunk `i` is at `offset + i % slots * chunk_bytes` in `alloc`.
  std::uint64_t slots = limits::slots;
  std::uint64_t offset = 0;  ///< For a rank that sends to itself, an address.
  shared_block alloc;
};

/// The error that both sides throw for a message that does not fit its receive.
[[nodiscard, gnu::cold, gnu::noinline]] inline std::exception_ptr mismatch_error(
    const offer& sent, const reply& receive, int from, int to) {
  const auto bytes = static_cast<std::size_t>(sent.bytes);
  const std::string cause =
      receive.answer == answer::too_small
          ? format("the receive is too small, with room for %zu bytes",
                   static_cast<std::size_t>(receive.room))
          : format("the message has elements of %s, and the receive of %s%s",
                   sent.element.text().c_str(), receive.element.text().c_str(),
                   receive.element.remark_on(sent.element));
  return std::make_exception_ptr(invalid_argument{format(
      "%zu bytes from rank %d to rank %d were dropped: %s", bytes, from, to, cause.c_str())});
}

/// Cuts a message evenly, since a tiny last upload would be a kernel's work.
[[nodiscard]] inline std::size_t staged_chunk_for(std::size_t bytes, std::size_t largest) noexcept {
  const std::size_t most =
      std::clamp(std::bit_floor(bytes / limits::chunks_to_aim_for), limits::small_message, largest);
  return bytes <= most ? most : round_up(ceil_div(bytes, ceil_div(bytes, most)), 4 * kib);
}

}  // namespace GPUFERRY_NAMESPACE::detail::mpi_impl
