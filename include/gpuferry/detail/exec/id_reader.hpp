#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <mutex>
#include <vector>

#include <gpuferry/detail/api/blocks_ref.hpp>
#include <gpuferry/detail/cuda/kernel_arguments.hpp>
#include <gpuferry/detail/host/worker_pool.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Leaves new elements unset, so that the threads that fill a vector are the first to touch it.
template <class T>
struct unset_allocator : std::allocator<T> {
  template <class U>
  struct rebind {
    using other = unset_allocator<U>;
  };

  static void construct(T* /*element*/) noexcept {}
};

using id_values = std::vector<kernel::i64, unset_allocator<kernel::i64>>;

/// What reading a list of ids has shown.
struct id_summary {
  kernel::u64 highest = 0;  ///< A negative id counts as a very high one.
  bool are_consecutive = true;
};

/// Widens a list of ids in host memory to 64 bits.
class id_reader final : public host_job {
 public:
  id_reader(const id_list& list, const std::byte* data, kernel::i64* into) noexcept
      : host_job{chunk_plan::whole(list.size() * sizeof *into), tuning::smallest_slice},
        list_{&list},
        data_{data},
        into_{into} {}

  /// `data` holds the list, which must not be empty. The workers help with a long one.
  [[nodiscard]] static id_summary read(const id_list& list, const std::byte* data,
                                       id_values& values, worker_pool& workers) {
    values.resize(list.size());
    if (values.size() < tuning::ids_for_workers) {
      return read_part(list, data, values.data(), 0, values.size());
    }
    const auto job = std::make_shared<id_reader>(list, data, values.data());
    workers.run_now(job);
    return job->found_;
  }

 private:
  void process(std::size_t offset, std::size_t /*slot_offset*/,
               std::size_t bytes) noexcept override {
    const id_summary part =
        read_part(*list_, data_, into_, offset / sizeof *into_, (offset + bytes) / sizeof *into_);
    const std::lock_guard lock{found_mutex_};
    found_ = {std::max(found_.highest, part.highest),
              found_.are_consecutive && part.are_consecutive};
  }

  static id_summary read_part(const id_list& list, const std::byte* data, kernel::i64* into,
                              std::size_t first, std::size_t end) noexcept {
    const auto read_as = [&]<class Id>(Id /*type*/) {
      const auto id_at = [data](std::size_t index) {
        Id id = 0;
        std::memcpy(&id, data + index * sizeof id, sizeof id);
        return static_cast<kernel::u64>(+id);
      };
      const kernel::u64 start = id_at(0);
      kernel::u64 highest = 0;
      kernel::u64 breaks = 0;
      for (std::size_t index = first; index < end; ++index) {
        const kernel::u64 id = id_at(index);
        into[index] = static_cast<kernel::i64>(id);
        highest = std::max(highest, id);
        breaks |= (id - index) ^ start;
      }
      return id_summary{highest, breaks == 0};
    };
    switch (list.id_bytes) {
      case 1:
        return list.is_signed ? read_as(std::int8_t{}) : read_as(std::uint8_t{});
      case 2:
        return list.is_signed ? read_as(std::int16_t{}) : read_as(std::uint16_t{});
      case 4:
        return list.is_signed ? read_as(std::int32_t{}) : read_as(std::uint32_t{});
      default:
        return read_as(std::uint64_t{});
    }
  }

  const id_list* list_;
  const std::byte* data_;
  kernel::i64* into_;
  std::mutex found_mutex_;
  id_summary found_;
};

}  // namespace GPUFERRY_NAMESPACE::detail
