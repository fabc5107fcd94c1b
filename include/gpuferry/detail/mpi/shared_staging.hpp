#pragma once

#include <sys/shm.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <mutex>
#include <new>
#include <utility>
#include <vector>

#include <gpuferry/detail/mpi/protocol.hpp>

// Pinned host memory that the ranks of a machine share. The sender downloads into it and the
// receiver uploads from it, so no CPU copies the data.
namespace GPUFERRY_NAMESPACE::detail::mpi_impl {

/// How another process finds a rank's segment.
struct segment_name {
  std::int64_t id = -1;
  token check = 0;  ///< In another IPC namespace, the same id is some other segment.
};

/// One rank's System V segment, as this process has it. Unlike a file in /dev/shm, it has no size
/// limit in a container, and goes with the last process that has it, however that ends.
class shared_segment {
  struct detach {
    void operator()(std::byte* data) const noexcept { shmdt(data); }
  };
  using attachment = std::unique_ptr<std::byte, detach>;

 public:
  /// Null if the system refuses.
  [[nodiscard]] static std::shared_ptr<shared_segment> create() {
    const token check = random_token();
    const int id = shmget(IPC_PRIVATE, segment_bytes, 0600);
    attachment plain = attach(id);
    shmctl(id, IPC_RMID, nullptr);  // Linux still lets others attach it.
    if (!plain) {
      return nullptr;
    }
    new (plain.get() + data_bytes) trailer{check};
    return std::make_shared<shared_segment>(std::move(plain), segment_name{id, check}, true);
  }

  /// Null if this process cannot see it.
  [[nodiscard]] static std::shared_ptr<shared_segment> open(const segment_name& name) {
    const auto id = static_cast<int>(name.id);
    if (shmid_ds found{}; shmctl(id, IPC_STAT, &found) != 0 || found.shm_segsz != segment_bytes) {
      return nullptr;
    }
    attachment plain = attach(id);
    return plain && trailer_of(plain).check == name.check
               ? std::make_shared<shared_segment>(std::move(plain), name, false)
               : nullptr;
  }

  shared_segment(attachment plain, const segment_name& name, bool own) noexcept
      : plain_{std::move(plain)}, name_{name}, own_{own} {}

  shared_segment(const shared_segment&) = delete;
  shared_segment& operator=(const shared_segment&) = delete;

  ~shared_segment() {
    if (own_) {
      trailer_of(plain_).dropped = true;
    }
  }

  /// Whether its owner has dropped it, or has exited.
  [[nodiscard]] bool is_abandoned() const noexcept {
    shmid_ds found{};
    return trailer_of(plain_).dropped ||
           (shmctl(static_cast<int>(name_.id), IPC_STAT, &found) == 0 &&
            getpgid(found.shm_cpid) < 0);
  }

  [[nodiscard]] const segment_name& name() const noexcept { return name_; }
  [[nodiscard]] bool is_own() const noexcept { return own_; }
  [[nodiscard]] std::byte* pageable() const noexcept { return plain_.get(); }

  /// The data at an address that is pinned for as long as the result lives; or null.
  [[nodiscard]] std::shared_ptr<std::byte> pinned(const cuda_context& gpu) noexcept {
    const std::lock_guard lock{mutex_};
    if (!pin_failed_ && (!pinned_ || !pinned_in_->alive())) {
      pinned_ = attach_and_pin(gpu);
    }
    return pinned_;
  }

  /// The heap unpins it once no message uses it.
  void retire_pinned() noexcept {
    const std::lock_guard lock{mutex_};
    pinned_ = nullptr;
    pin_failed_ = false;
  }

  /// Marks adjacent blocks for `bytes` as in use, or returns none.
  [[nodiscard]] block_mask claim(std::size_t bytes, block_class kind) const noexcept {
    constexpr std::size_t for_large = limits::shared_blocks - limits::small_shared_blocks;
    const std::size_t count = ceil_div(bytes, limits::shared_block_bytes);
    const std::size_t end = kind == block_class::large ? for_large : limits::shared_blocks;
    std::atomic<block_mask>& in_use = in_use_of(kind);
    block_mask seen = in_use;
    for (std::size_t first = kind == block_class::small ? for_large : 0; first + count <= end;) {
      const block_mask wanted = ((block_mask{1} << count) - 1) << first;
      if ((seen & wanted) != 0) {
        ++first;
      } else if (in_use.compare_exchange_weak(seen, seen | wanted)) {
        return wanted;
      }
    }
    return 0;
  }

  /// Any rank may call this.
  void release(block_mask blocks, block_class kind) const noexcept { in_use_of(kind) &= ~blocks; }

  [[nodiscard]] static std::size_t offset_of(block_mask blocks, block_class kind) noexcept {
    const auto first = static_cast<std::size_t>(std::countr_zero(blocks));
    return kind == block_class::tiny
               ? limits::shared_blocks * limits::shared_block_bytes + first * limits::tiny_message
               : first * limits::shared_block_bytes;
  }

 private:
  struct trailer {
    token check;
    std::atomic<block_mask> in_use{0};
    std::atomic<block_mask> tiny_in_use{0};
    std::atomic<bool> dropped{false};
  };

  static constexpr std::size_t data_bytes = limits::shared_bytes;
  static constexpr std::size_t segment_bytes = data_bytes + sizeof(trailer);
  static_assert(std::atomic<block_mask>::is_always_lock_free);

  /// A pinned attachment, with its part of the pinned budget. Only `release` detaches it, since
  /// reusing addresses that are still registered would send copies to the old pages.
  class pinned_attachment final : public allocation {
   public:
    pinned_attachment(const cuda_context& primary, chunk_pool::reservation budget) noexcept
        : allocation{origin::registered, data_bytes, primary}, budget_{std::move(budget)} {}

    [[nodiscard]] bool release(intrusion /*allowed*/) override {
      if (!unpin(data, *context)) {
        return false;
      }
      shmdt(data);
      budget_ = {};
      return true;
    }

   private:
    chunk_pool::reservation budget_;
  };

  [[nodiscard]] static attachment attach(int id) noexcept {
    void* const data = shmat(id, nullptr, 0);
    return attachment{address_of(data) == UINTPTR_MAX ? nullptr : static_cast<std::byte*>(data)};
  }

  [[nodiscard]] static trailer& trailer_of(const attachment& pages) noexcept {
    return *reinterpret_cast<trailer*>(pages.get() + data_bytes);
  }

  [[nodiscard]] std::atomic<block_mask>& in_use_of(block_class kind) const noexcept {
    return kind == block_class::tiny ? trailer_of(plain_).tiny_in_use : trailer_of(plain_).in_use;
  }

  /// Each registration has an address of its own, so a new one need not wait for the last to end.
  [[gnu::cold, gnu::noinline]] std::shared_ptr<std::byte> attach_and_pin(
      const cuda_context& gpu) noexcept try {
    process_state& state = process();
    chunk_pool::reservation budget = state.staging.pinned().reserve(data_bytes);
    if (!budget) {
      return nullptr;
    }
    const cuda_context& primary = state.contexts.primary(gpu.device);
    const auto block = std::make_shared<pinned_attachment>(primary, std::move(budget));
    attachment pages = attach(static_cast<int>(name_.id));
    pin_failed_ = !pages || pin(pages.get(), data_bytes, primary) != CUDA_SUCCESS;
    if (pin_failed_) {
      return nullptr;
    }
    block->data = pages.release();
    pinned_in_ = &primary;
    return {block->data, [block](std::byte*) noexcept { shared_state().memory.retire(block); }};
  } catch (const std::exception&) {
    return nullptr;
  }

  const attachment plain_;
  const segment_name name_;
  const bool own_;
  std::mutex mutex_;
  std::shared_ptr<std::byte> pinned_;
  const cuda_context* pinned_in_ = nullptr;
  bool pin_failed_ = false;  ///< A failure is slow, so it stands until `retire_pinned`.
};

/// The segments that this process has, for all its communicators.
class shared_segments {
 public:
  using segment = std::shared_ptr<shared_segment>;

  /// Null if the system refuses.
  [[nodiscard]] segment own() noexcept {
    return find_or_add([](const shared_segment& each) { return each.is_own(); },
                       shared_segment::create);
  }

  [[nodiscard]] segment open(const segment_name& name) noexcept {
    return find_or_add([&](const shared_segment& each) { return each.name().check == name.check; },
                       [&] { return shared_segment::open(name); });
  }

  /// Retires all the registrations, and the segments that no communicator has.
  void trim() noexcept {
    const std::lock_guard lock{mutex_};
    std::erase_if(segments_, [](const segment& each) {
      each->retire_pinned();
      return each.use_count() == 1;
    });
  }

  /// Retires the segments that no communicator has, or can have again.
  void drop_abandoned() noexcept {
    const std::lock_guard lock{mutex_};
    std::erase_if(segments_, [](const segment& each) {
      return each.use_count() == 1 && each->is_abandoned();
    });
  }

 private:
  template <class Matches, class Make>
  [[nodiscard]] segment find_or_add(Matches matches, Make make) noexcept try {
    const std::lock_guard lock{mutex_};
    const auto known = find_where(segments_, [&](const segment& each) { return matches(*each); });
    if (known != segments_.end()) {
      return *known;
    }
    const segment made = make();
    return made ? segments_.emplace_back(made) : nullptr;
  } catch (const std::exception&) {
    return nullptr;
  }

  std::mutex mutex_;
  std::vector<segment> segments_;
};

/// One message's blocks in the sender's segment. One side at a time owns them and frees them: the
/// sender, except that a small message's pass to the receiver with the signal that they are filled.
class shared_slots {
 public:
  shared_slots() = default;
  shared_slots(const shared_slots&) = delete;
  shared_slots& operator=(const shared_slots&) = delete;
  ~shared_slots() { reset(); }

  /// For the sender. It gets none unless they are pinned, since its download would block.
  void claim(shared_segment& own, std::size_t bytes, block_class kind,
             const cuda_context& gpu) noexcept {
    kind_ = kind;
    segment_ = &own;
    pinned_ = own.pinned(gpu);
    blocks_ = pinned_ ? own.claim(bytes, kind) : 0;
    owns_ = true;
  }

  /// For the receiver. `gpu` is null if it will not upload them.
  void open(shared_segment& senders, block_mask blocks, block_class kind,
            const cuda_context* gpu) noexcept {
    kind_ = kind;
    segment_ = &senders;
    pinned_ = gpu != nullptr ? senders.pinned(*gpu) : nullptr;
    blocks_ = blocks;
  }

  void set_owned(bool owned) noexcept { owns_ = owned; }

  /// No copy may still be using them.
  void reset() noexcept {
    if (std::exchange(owns_, false)) {
      segment_->release(blocks_, kind_);
    }
    blocks_ = 0;
    pinned_ = nullptr;
  }

  explicit operator bool() const noexcept { return blocks_ != 0; }
  [[nodiscard]] bool is_pinned() const noexcept { return pinned_ != nullptr; }
  [[nodiscard]] block_mask blocks() const noexcept { return blocks_; }

  [[nodiscard]] std::byte* data() const noexcept {
    return (pinned_ ? pinned_.get() : segment_->pageable()) +
           shared_segment::offset_of(blocks_, kind_);
  }

 private:
  shared_segment* segment_ = nullptr;  ///< The message's group keeps it.
  std::shared_ptr<std::byte> pinned_;
  block_mask blocks_ = 0;
  block_class kind_ = block_class::large;
  bool owns_ = false;
};

}  // namespace GPUFERRY_NAMESPACE::detail::mpi_impl
