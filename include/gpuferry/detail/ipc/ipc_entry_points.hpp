#pragma once

#include <array>
#include <cstddef>
#include <span>

#include <gpuferry/detail/impl.hpp>

// The functions through which ipc.hpp reaches ipc_calls.hpp.
namespace GPUFERRY_NAMESPACE::detail {

class shared_event;

using handle_bytes = std::array<std::byte, 256>;

void dispose(allocation* mapping) noexcept;
void dispose(shared_event* event) noexcept;

/// A handle's part of a mapped allocation.
struct imported_bytes {
  opaque_ptr<allocation> mapping;  ///< Null if the part is empty.
  std::byte* data = nullptr;
  std::size_t bytes = 0;
};

[[nodiscard]] handle_bytes export_bytes(const memory_ref& given, std::size_t element_size,
                                        bool read_only);
[[nodiscard]] imported_bytes import_bytes(std::span<const std::byte> handle,
                                          std::size_t element_size, bool read_only, int device);

[[nodiscard]] opaque_ptr<shared_event> make_ipc_event(int device);
[[nodiscard]] opaque_ptr<shared_event> open_ipc_event(std::span<const std::byte> handle,
                                                      int device);

// These throw `invalid_argument` for null, which is an event that has been moved from.
[[nodiscard]] handle_bytes export_ipc_event(const shared_event* event);
void record_ipc_event(const shared_event* event, const stream_handle& stream);
void wait_for_ipc_event(const shared_event* event, const stream_handle& stream);
[[nodiscard]] bool query_ipc_event(const shared_event* event);
void synchronize_ipc_event(const shared_event* event);

}  // namespace GPUFERRY_NAMESPACE::detail
