#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <vector>

#include <gpuferry/detail/ipc/exporting.hpp>
#include <gpuferry/detail/mpi/calls.hpp>
#include <gpuferry/detail/mpi/connection.hpp>
#include <gpuferry/detail/mpi/device_caches.hpp>
#include <gpuferry/detail/mpi/protocol.hpp>
#include <gpuferry/detail/mpi/transport_trials.hpp>

namespace GPUFERRY_NAMESPACE::detail::mpi_impl {

/// A run of this rank's bytes.
struct region {
  std::byte* data = nullptr;
  std::size_t bytes = 0;
  const cuda_context* gpu = nullptr;  ///< The context that works on it; null for host memory.
  allocation* owner = nullptr;
  bool gpu_only = false;  ///< An MPI would take it for host memory, which the CPU cannot touch.
  std::size_t mapped_from = limits::mapped_from;  ///< Less for a buffer that is made to be mapped.

  [[nodiscard]] region part(std::size_t offset, std::size_t size) const noexcept {
    return {data + offset, size, gpu, owner, gpu_only, mapped_from};
  }

  [[nodiscard]] bool is_plain_buffer() const noexcept {
    return owner != nullptr && owner->kind == origin::device;
  }

  /// Whether a receiver would map it, and so need no bounce buffer.
  [[nodiscard]] bool can_be_mapped() const noexcept {
    return is_plain_buffer() && bytes >= mapped_from;
  }
};

inline void require_no_capture(const resolved_stream& stream) {
  if (stream.capturing) {
    throw_invalid_argument("the stream is capturing a graph, which cannot hold MPI calls");
  }
}

/// Finds out where an operand is. `stream` is null when an operation is only explained.
[[nodiscard]] inline region locate(const memory_ref& given, const char* role,
                                   const resolved_stream* stream) {
  if (stream != nullptr) {
    require_no_capture(*stream);
  }
  if (given.bytes == 0) {
    return {};
  }
  process_state& state = process();
  const operand found = describe(given, role, stream, state);
  region made{found.data, found.bytes, nullptr, found.owner, found.kind == memory_kind::gpu_only};
  if (found.kind == memory_kind::managed || made.gpu_only) {
    made.gpu = stream != nullptr ? stream->context : &state.contexts.any();
  } else if (found.on_device()) {
    made.gpu =
        found.owner != nullptr ? found.owner->context : &state.contexts.primary(found.device);
  }
  if (found.owner != nullptr && stream != nullptr) {
    found.owner->prepare_use(*stream);
  }
  return made;
}

/// Keeps a buffer's memory while an operation needs it, even if the buffer is destroyed.
class memory_hold {
 public:
  memory_hold() = default;

  explicit memory_hold(allocation* alloc) {
    if (alloc != nullptr) {
      kept_ = alloc->shared_from_this();
      ++kept_->holds;
    }
  }

  memory_hold(memory_hold&&) noexcept = default;

  memory_hold& operator=(memory_hold other) noexcept {
    kept_.swap(other.kept_);
    return *this;
  }

  ~memory_hold() {
    if (kept_ && --kept_->holds == 0 && kept_->ended) {
      kept_->end_export();
    }
  }

 private:
  std::shared_ptr<allocation> kept_;
};

/// Counts the operations that hold staging memory.
class quota {
  struct deleter {
    int weight;

    void operator()(std::atomic<int>* used) const noexcept { *used -= weight; }
  };

 public:
  using share = std::unique_ptr<std::atomic<int>, deleter>;

  /// Null if `limit` whole shares are out.
  [[nodiscard]] share take(int limit, bool is_tiny) noexcept {
    const int weight = is_tiny ? 1 : limits::tiny_in_small;
    int used = used_;
    while (used + weight <= limit * limits::tiny_in_small) {
      if (used_.compare_exchange_weak(used, used + weight)) {
        return {&used_, {weight}};
      }
    }
    return nullptr;
  }

 private:
  std::atomic<int> used_{0};
};

/// What a rank knows of another. Quotas are for each rank, so that one that is busy elsewhere holds
/// up no transfer with the rest.
struct peer {
  int machine = 0;  ///< Its lowest rank.
  bool allows_ipc = false;
  shared_segments::segment shared;  ///< Its staging memory, if this rank has a part in that.
  std::atomic<obstacle> last_obstacle{obstacle::untried};
  std::atomic<bool> time_sliced{false};  ///< With this rank, when they last tried IPC.
  transport_trials trials;               ///< Of the messages from it.
  std::array<std::atomic<preference>, size_classes> verdicts{};  ///< Its own, for messages to it.
  std::atomic<std::int64_t> unwaited_sends{0};
  quota small_sends;
  quota small_receives;
  quota deferred_sends;  ///< Small ones that found the first quota full, and wait for a reply.
  quota deferred_receives;
  quota large_sends;
  quota large_receives;
};

/// Gives each message two tags of its own. The lower half of MPI's range is used once. The upper
/// half goes round, so its messages must be known to have matched before their tags return.
class channel_numbers {
 public:
  explicit channel_numbers(int largest_tag) noexcept : half_{(largest_tag - 1) / 4} {}

  [[nodiscard]] int take() {
    const std::lock_guard lock{mutex_};
    if (next_ <= half_) {
      return 2 * static_cast<int>(next_++);
    }
    if (in_use_.size() >= static_cast<std::size_t>(half_)) {
      throw_invalid_argument("%d sends are pending, which is all that this MPI has tags for",
                             half_);
    }
    while (true) {
      const int channel = 2 * (half_ + 1 + static_cast<int>(next_++ % half_));
      if (in_use_.insert(channel).second) {
        return channel;
      }
    }
  }

  [[nodiscard]] bool is_reused(int channel) const noexcept { return channel > 2 * half_; }

  void release(int channel) noexcept {
    if (is_reused(channel)) {
      const std::lock_guard lock{mutex_};
      in_use_.erase(channel);
    }
  }

 private:
  int half_;
  std::mutex mutex_;
  std::int64_t next_ = 1;
  std::set<int> in_use_;
};

inline namespace shared_v1 {
/// The GPU whose memory a CUDA-aware MPI was last given.
[[gnu::visibility("default")]] inline std::atomic<const cuda_context*>&
last_given_to_mpi() noexcept {
  static std::atomic<const cuda_context*> last{nullptr};
  return last;
}
}  // namespace shared_v1

/// Makes a context current around MPI calls. A CUDA-aware MPI needs one in every call, even those
/// about host memory, since any call may move the data of a pending request. Its own calls to CUDA
/// must not spoil a graph capture on another stream.
class mpi_context {
 public:
  explicit mpi_context(bool cuda_aware = false, const region& memory = {}) noexcept {
    if (cuda_aware && memory.gpu != nullptr) {
      last_given_to_mpi() = memory.gpu;
    }
    if (memory.gpu != nullptr) {
      guard_.emplace(*memory.gpu);
    } else if (const cuda_context* const last = last_given_to_mpi();
               last != nullptr && last->alive()) {
      guard_.emplace(*last);
    }
    if (guard_) {
      relaxed_.emplace();
    }
  }

 private:
  std::optional<context_guard> guard_;
  std::optional<relaxed_capture> relaxed_;
};

/// A communicator's state, which its pending operations share.
class group {
 public:
  /// Collective over `original`, an intracommunicator.
  group(MPI_Comm original, const mpi::options& chosen, const char* why_no_progress_thread)
      : link{std::make_shared<connection>(original)},
        why_no_thread{why_no_progress_thread},
        allows_ipc{chosen.ipc},
        forces_cuda_aware{chosen.force_cuda_aware},
        cuda_aware{forces_cuda_aware || (chosen.cuda_aware && mpi_takes_device_pointers())},
        peers_(static_cast<std::size_t>(size)) {
    const owned_comm machine = owned_comm::this_machine_of(traffic.get());
    exchange_rank_info(machine);
    share_staging(machine);
    ranks_on_machine_ = machine.size();
    connections().add(link);
  }

  group(const group&) = delete;
  group& operator=(const group&) = delete;

  ~group() {
    if (may_call_mpi()) {
      const mpi_context scope;
      connections().sweep(link.get());
    }
  }

  const std::shared_ptr<connection> link;
  const char* const why_no_thread;  ///< Null if the progress thread advances its requests.
  const owned_comm& traffic = link->traffic;
  const int rank = traffic.rank();
  const int size = traffic.size();
  const int largest_tag = find_largest_tag();
  const bool allows_ipc;
  const bool forces_cuda_aware;
  const bool cuda_aware;

  channel_numbers channels{largest_tag};
  std::atomic<bool> any_time_sliced{false};               ///< Whether any ever did, for `explain`.
  std::atomic<bool> is_warm{false};                       ///< See `warm_up`.
  std::uint32_t last_context = envelope::of_collectives;  ///< Only collectives change it.

  [[nodiscard]] int ranks_on_machine() const noexcept { return ranks_on_machine_; }

  [[nodiscard]] peer& operator[](int other) noexcept {
    return peers_[static_cast<std::size_t>(other)];
  }

  [[nodiscard]] bool share_machine(int one, int other) const noexcept {
    return peers_[static_cast<std::size_t>(one)].machine ==
           peers_[static_cast<std::size_t>(other)].machine;
  }

  [[nodiscard]] bool spans_machines() const noexcept {
    return any_where(peers_, [](const peer& each) { return each.machine != 0; });
  }

  [[nodiscard]] bool can_stage_in_shared_memory(std::size_t bytes, int other) const noexcept {
    return bytes != 0 && other != rank && peers_[static_cast<std::size_t>(other)].shared;
  }

  /// Whether MPI is given the memory as it is, whatever the message.
  [[nodiscard]] bool always_passes(const region& memory) const noexcept {
    return memory.gpu == nullptr || (forces_cuda_aware && !memory.gpu_only);
  }

  /// Whether MPI could be. MPIs are slow with pool, virtual and managed memory, or abort.
  [[nodiscard]] bool can_pass(const region& memory) const noexcept {
    return always_passes(memory) ||
           (cuda_aware && (memory.is_plain_buffer() || is_from_cuda_malloc(memory.data)));
  }

  /// What rules out IPC on this side, before anything is tried.
  [[nodiscard]] obstacle own_obstacle(const region& memory, int other) const noexcept {
    if (always_passes(memory)) {
      return obstacle::other_memory;
    }
    if (!share_machine(rank, other)) {
      return obstacle::other_machine;
    }
    return allows_ipc ? obstacle::none : obstacle::turned_off;
  }

  void require_rank(int other, const char* role) const {
    if (other < 0 || other >= size) {
      throw_invalid_argument("the %s is rank %d, but the communicator has ranks 0 to %d", role,
                             other, size - 1);
    }
  }

  void require_tag(int tag) const {
    if (tag < 0 || tag > largest_tag) {
      throw_invalid_argument("the tag is %d, but this MPI has tags 0 to %d", tag, largest_tag);
    }
  }

 private:
  static int find_largest_tag() {
    constexpr int guaranteed = 32767;
    int* largest = nullptr;
    int found = 0;
    check_mpi(MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, static_cast<void*>(&largest), &found),
              "MPI_Comm_get_attr");
    return found != 0 ? *largest : guaranteed;
  }

  void exchange_rank_info(const owned_comm& machine) {
    struct rank_info {
      int version;
      int machine;  ///< Its lowest rank.
      int allows_ipc;
    };
    rank_info own{limits::protocol_version, rank, allows_ipc ? 1 : 0};
    check_mpi(MPI_Allreduce(MPI_IN_PLACE, &own.machine, 1, MPI_INT, MPI_MIN, machine.get()),
              "MPI_Allreduce");
    std::vector<rank_info> all(peers_.size());
    check_mpi(
        MPI_Allgather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, traffic.get()),
        "MPI_Allgather");
    for (std::size_t other = 0; other < all.size(); ++other) {
      if (all[other].version != own.version) {
        throw_invalid_argument(
            "gpuferry: rank %zu speaks protocol %d and rank %d protocol %d; build all ranks with "
            "one version of gpuferry",
            other, all[other].version, rank, own.version);
      }
      peers_[other].machine = all[other].machine;
      peers_[other].allows_ipc = all[other].allows_ipc != 0;
      if (all[other].allows_ipc == 0) {
        peers_[other].last_obstacle = obstacle::turned_off;
      }
    }
  }

  /// The ranks of a machine open each other's segments, but for those whose options rule that out.
  /// If any cannot, none is used.
  void share_staging(const owned_comm& machine) {
    const bool takes_part = allows_ipc && !forces_cuda_aware && machine.size() > 1;
    const shared_segments::segment own = takes_part ? caches().segments.own() : nullptr;
    const segment_name own_name = own ? own->name() : segment_name{};
    std::vector<segment_name>& names = link->segments;
    check_mpi(MPI_Allgather(&own_name, sizeof own_name, MPI_BYTE, names.data(), sizeof own_name,
                            MPI_BYTE, traffic.get()),
              "MPI_Allgather");
    int has_all = 1;
    for (int other = 0; other < size && own; ++other) {
      if (const segment_name& name = names[static_cast<std::size_t>(other)];
          name.id >= 0 && share_machine(rank, other)) {
        (*this)[other].shared = caches().segments.open(name);
        has_all = (*this)[other].shared ? has_all : 0;
      }
    }
    caches().segments.drop_abandoned();
    check_mpi(MPI_Allreduce(MPI_IN_PLACE, &has_all, 1, MPI_INT, MPI_MIN, machine.get()),
              "MPI_Allreduce");
    for (peer& each : peers_) {
      each.shared = has_all != 0 ? each.shared : nullptr;
    }
    process().memory.sweep({origin::registered});
  }

  std::vector<peer> peers_;
  int ranks_on_machine_ = 1;
};

/// Whether processes on this GPU are time-sliced, as they are without MPS. A copy within a GPU is a
/// kernel, and waits for the process's time slice; one to or from the host does not. So a little
/// data is quicker through the host.
[[nodiscard]] inline bool is_time_sliced(const cuda_context& gpu) noexcept {
  // Headers before 12.3 lack the name, and drivers before it refuse the question.
  constexpr auto mps_enabled = static_cast<CUdevice_attribute>(133);
  int enabled = 0;
  return driver().device_attribute.attempt(&enabled, mps_enabled, gpu.device) != CUDA_SUCCESS ||
         enabled == 0;
}

}  // namespace GPUFERRY_NAMESPACE::detail::mpi_impl
