#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>

#include <gpuferry/detail/api/any_resource.hpp>
#include <gpuferry/detail/api/blocks_ref.hpp>
#include <gpuferry/detail/api/compressed_ref.hpp>
#include <gpuferry/detail/api/pieces.hpp>
#include <gpuferry/detail/api/strided_ref.hpp>
#include <gpuferry/link_kind.hpp>
#include <gpuferry/settings.hpp>

// The functions through which the public headers reach the implementation. Each is defined in ops/.
// The definitions are inline, unless GPUFERRY_COMPILED leaves them to src/gpuferry.cpp.
#ifdef GPUFERRY_COMPILED
#define GPUFERRY_DETAIL_ENTRY
#else
#define GPUFERRY_DETAIL_ENTRY inline
#endif

namespace GPUFERRY_NAMESPACE::detail {

class any_pieces;
class any_resource;
class prepared_pieces;
struct stream_share;

void dispose(prepared_pieces* pieces) noexcept;
void dispose(stream_share* share) noexcept;
void destroy_event(cudaEvent_t handle, const cuda_context& context) noexcept;

/// What a `stream` holds.
struct stream_owner {
  opaque_ptr<stream_share> share;
  stream_handle stream;

  [[nodiscard]] stream_handle get() const {
    if (share.get() == nullptr) {
      throw_invalid_argument("gpuferry: the stream has been moved from");
    }
    return stream;
  }
};

/// What an `event` holds.
class event_owner {
 public:
  /// Takes the handle over.
  event_owner(cudaEvent_t recorded, const cuda_context& context, bool captured) noexcept
      : handle_{recorded}, context_{&context}, captured_{captured} {}

  event_owner(event_owner&& other) noexcept
      : handle_{std::exchange(other.handle_, nullptr)},
        context_{other.context_},
        captured_{other.captured_} {}

  event_owner& operator=(event_owner&& other) noexcept {
    event_owner taken{std::move(other)};
    std::swap(handle_, taken.handle_);
    std::swap(context_, taken.context_);
    std::swap(captured_, taken.captured_);
    return *this;
  }

  ~event_owner() {
    if (handle_ != nullptr) {
      destroy_event(handle_, *context_);
    }
  }

  [[nodiscard]] cudaEvent_t get() const {
    if (handle_ == nullptr) {
      throw_invalid_argument("gpuferry: the event has been moved from");
    }
    return handle_;
  }

  [[nodiscard]] const cuda_context& context() const noexcept { return *context_; }
  [[nodiscard]] bool captured() const noexcept { return captured_; }

 private:
  cudaEvent_t handle_;
  const cuda_context* context_;
  bool captured_;
};

// ops/flat_copy.hpp, ops/strided_copy.hpp and ops/fill_memory.hpp

/// Both sides have the same size.
void copy_flat(const endpoints& both, const request& arguments);
void copy_strided(const strided_endpoints& both, const request& arguments);
/// Whether the two have a byte in common. They may differ in shape.
[[nodiscard]] bool views_overlap(const strided_ref& a, std::size_t a_element_size,
                                 const strided_ref& b, std::size_t b_element_size);
void fill_bytes(const memory_ref& given, std::span<const std::byte> pattern,
                const stream_handle& stream);
void fill_strided(const strided_ref& given, std::span<const std::byte> pattern,
                  const stream_handle& stream);

// ops/batch_copy.hpp, ops/block_copy.hpp, ops/row_copy.hpp and ops/prepared_copy.hpp

void copy_layers(const blocks_call& given, const request& arguments);
/// False, with nothing done, unless the call is a gather or a scatter for the workers.
[[nodiscard]] bool try_copy_rows(const rows_call& given, const request& arguments);

void copy_pieces(const any_pieces& pieces, const request& arguments);
void copy_pieces(const pair_list& pairs, const request& arguments);
/// These give null if there is nothing to copy.
[[nodiscard]] opaque_ptr<prepared_pieces> prepare_pieces(const any_pieces& pieces,
                                                         const copy_options& options);
[[nodiscard]] opaque_ptr<prepared_pieces> prepare_pieces(const pair_list& pairs,
                                                         const copy_options& options);
void copy_pieces(const prepared_pieces& prepared, const request& arguments);

// ops/compressed_buffer.hpp, ops/compressed_copy.hpp and ops/compressed_transfer.hpp

/// The handle has the addresses and the size of the values.
[[nodiscard]] allocation_handle allocate_compressed(std::size_t values, float_format type,
                                                    int device);
[[nodiscard]] std::size_t stored_bytes_of(const memory_ref& compressed);
[[nodiscard]] std::size_t capacity_of(allocation& compressed);
void shrink_compressed(allocation& compressed);
/// One side is compressed, and both have the same size.
void copy_compressed(const endpoints& both, const request& arguments);
/// For a `pair_ref`.
void run_compressed_pairs(const batch& pieces, const call_context& call);
/// `copy_flat`, with permission to compress.
void copy_flat_compressed(const endpoints& both, float_format type, const request& arguments);

// ops/collective.hpp and ops/pair_exchange.hpp

/// The request has no stream of its own.
void exchange_pairs(const pair_list& pairs, std::span<const stream_handle> streams,
                    const request& arguments);
/// Null stands for an empty batch.
void exchange_pairs(const prepared_pieces* prepared, std::span<const stream_handle> streams,
                    const request& arguments);

void run_broadcast(const collective_call& call);
void run_scatter(const collective_call& call);
void run_gather(const collective_call& call);
void run_all_gather(const collective_call& call);
void run_all_to_all(const collective_call& call);

// ops/allocate.hpp

inline constexpr int any_device = -1;

[[nodiscard]] allocation_handle allocate_on_device(std::size_t bytes, int device);
[[nodiscard]] allocation_handle allocate_from_pool(std::size_t bytes, const stream_handle& stream,
                                                   int device);
[[nodiscard]] allocation_handle allocate_from_resource(std::size_t bytes,
                                                       std::size_t element_alignment,
                                                       const stream_handle& stream,
                                                       opaque_ptr<any_resource> resource);
/// Pins through that device's context, or with `any_device` through one that exists.
[[nodiscard]] allocation_handle allocate_pinned(std::size_t bytes, int device);
/// Hands an allocation back, to be freed once its last use is over.

void retire_pinned_at(void* data) noexcept;
/// Whether an allocation from `allocate_pinned` starts there, and has not been handed back.
[[nodiscard]] bool is_pinned_allocation(const void* data);
/// The same, counting the work now on the stream as a use.
void retire_after(const allocation_handle& held, const stream_handle& stream);
/// Counts the caller's own work on the stream as a use of the allocation.
void record_stream(allocation& alloc, const stream_handle& stream);
/// Says that other code may use the allocation on streams that the library never sees.
void allow_untracked_use(allocation& alloc);
/// Gives no allocation if something other than a registration keeps the memory pinned.
[[nodiscard]] allocation_handle register_host(const memory_ref& given, bool may_be_read_only);

// ops/stream_calls.hpp

[[nodiscard]] stream_owner open_stream(int device, stream_priority level);
[[nodiscard]] stream_handle legacy_stream_of(int device);
[[nodiscard]] int device_of_stream(const stream_handle& stream);
[[nodiscard]] bool is_stream_capturing(const stream_handle& stream);
void synchronize_stream(const stream_handle& stream);
/// The part of that which throws for a block id that was out of range.
void report_block_ids(const stream_handle& stream);
[[nodiscard]] bool query_stream(const stream_handle& stream);
/// The same, but it reports no bad id.
[[nodiscard]] bool is_stream_idle(const stream_handle& stream);
void wait_for_event(const stream_handle& stream, cudaEvent_t earlier);
void wait_for_stream(const stream_handle& stream, const stream_handle& earlier);
[[nodiscard]] event_owner record_event(const stream_handle& stream);
[[nodiscard]] bool query_event(const event_owner& event);
void synchronize_event(const event_owner& event);
[[nodiscard]] double milliseconds_between(const event_owner& start, const event_owner& end);

// ops/topology_calls.hpp and ops/calibration.hpp

[[nodiscard]] link_info query_link(int from, int to);
[[nodiscard]] gpu_info query_gpu(int id);
void forget_topology();
void create_context(int helper);
[[nodiscard]] bool enable_peers(int a, int b);
[[nodiscard]] std::string topology_as_text();
[[nodiscard]] std::string topology_as_json();

struct progress_callback {
  void (*call)(const void* self, std::size_t done, std::size_t total);
  const void* self;
};

void calibrate_pairs(std::span<const int> devices, std::size_t largest_copy,
                     const progress_callback& progress);

// ops/process_calls.hpp

[[nodiscard]] int count_gpus();
/// The GPU that CUDA knows the address by, or `any_device` for host memory.
[[nodiscard]] int device_of_pointer(const void* pointer);
/// Whether it is a GPU's own memory, which the host cannot read.
[[nodiscard]] bool is_device_only(const void* pointer);
/// Throws `invalid_argument` unless the device exists, and notes that the program has named it.
void name_device(int id);
[[nodiscard]] std::uint64_t bytes_copied_by(path taken);
[[nodiscard]] std::uint64_t bytes_captured();
[[nodiscard]] memory_report report_memory();
void trim_memory();
[[nodiscard]] bool load_copy_kernels(int device);
[[nodiscard]] settings read_settings();
void apply_settings(const settings& chosen);

}  // namespace GPUFERRY_NAMESPACE::detail

namespace GPUFERRY_NAMESPACE {
inline constexpr compression compression::lossless{detail::copy_flat_compressed};
}  // namespace GPUFERRY_NAMESPACE
