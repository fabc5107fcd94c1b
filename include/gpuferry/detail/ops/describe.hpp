#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include <gpuferry/detail/cuda/symbols.hpp>
#include <gpuferry/detail/process.hpp>

namespace GPUFERRY_NAMESPACE::detail {

inline void describe_owned(operand& side, const char* role, const resolved_stream* stream) {
  const allocation& alloc = *side.owner;
  const bool known_alive = stream != nullptr && stream->context == alloc.context;
  if (!known_alive && !alloc.context->alive_inlined()) {
    throw_invalid_argument("the %s was allocated before device %d was reset; allocate it again",
                           role, alloc.context->device);
  }
  const std::size_t room = alloc.bytes - (address_of(side.data) - address_of(alloc.data));
  if (side.bytes > room && alloc.kind != origin::registered) {
    throw_invalid_argument("the %s runs %zu bytes past the end of its buffer", role,
                           side.bytes - room);
  }
  side.base = address_of(alloc.data);
  if (alloc.on_host()) {
    side.kind = side.bytes > room ? memory_kind::partly_pinned : memory_kind::pinned;
  } else {
    side.kind = alloc.managed ? memory_kind::managed : memory_kind::device;
    side.device = alloc.context->device;
    side.source = alloc.source;
  }
  if (stream != nullptr && stream->capturing) {
    alloc.require_capturable();
  }
}

/// Memory may run past the end of its allocation only into adjacent reservations of virtual memory.
[[gnu::cold, gnu::noinline]] inline void require_adjacent_reservations(
    const operand& side, const pointer_attributes& first, const char* role) {
  const bool ends_are_mapped =
      is_virtual_memory(side.data) && is_virtual_memory(side.data + side.bytes - 1);
  for (std::size_t room = first.bytes_from(side.data); room < side.bytes;) {
    const pointer_attributes next = query_pointer(side.data + room);
    // An unmapped part of a reservation has a range, but no type.
    const bool continues = next.known() ? next.type == first.type && next.device == first.device &&
                                              is_virtual_memory(side.data + room)
                                        : next.size != 0;
    if (!ends_are_mapped || !continues) {
      throw_invalid_argument("the %s runs %zu bytes past the end of its allocation", role,
                             side.bytes - room);
    }
    room += next.bytes_from(side.data + room);
  }
}

/// CUDA knows nothing of a graph allocation's address until the graph is launched, but it shows as
/// one that the CPU cannot read. A `device_span` is taken to be on the GPU of the capturing stream.
[[gnu::cold, gnu::noinline]] inline void detect_graph_allocation(operand& side,
                                                                 const resolved_stream& stream) {
  if (is_unreadable(side.data)) {
    side.kind = side.declared_on_device ? memory_kind::device : memory_kind::gpu_only;
    side.device = stream.device();
  }
}

/// A copy to or from the host's address of a device variable would move none of its data.
[[gnu::cold, gnu::noinline]] inline void refuse_device_symbol(const void* pointer, const char* role,
                                                              const resolved_stream* stream) {
  if (is_device_symbol(pointer,
                       stream != nullptr ? *stream->context : shared_state().contexts.any())) {
    throw_invalid_argument(
        "the %s is a __device__ or __constant__ variable, which host code cannot address; pass a "
        "device_span of the address that cudaGetSymbolAddress gives",
        role);
  }
}

inline void describe_foreign(operand& side, const char* role, const resolved_stream* stream) {
  const pointer_attributes attributes = query_pointer(side.data);
  if (!attributes.known()) {
    side.kind = memory_kind::pageable;
    side.base = address_of(side.data);
    if (has_static_storage(side.data)) [[unlikely]] {
      refuse_device_symbol(side.data, role, stream);
    } else if (stream != nullptr && stream->capturing) {
      detect_graph_allocation(side, *stream);
    } else if (attributes.unmapped()) [[unlikely]] {
      throw_invalid_argument("the %s starts at %p, in virtual memory that is not mapped", role,
                             static_cast<void*>(side.data));
    }
    return;
  }
  side.base = attributes.start;
  const std::size_t room = attributes.bytes_from(side.data);
  const bool on_host = attributes.managed == 0 && attributes.type == CU_MEMORYTYPE_HOST;
  if (on_host && attributes.host_pointer != nullptr) {
    side.kind = side.bytes > room ? memory_kind::partly_pinned : memory_kind::pinned;
    return;
  }
  if (side.bytes > room) {
    require_adjacent_reservations(side, attributes, role);
  }
  side.kind = attributes.managed != 0 ? memory_kind::managed
              : on_host               ? memory_kind::gpu_only
                                      : memory_kind::device;
  side.device = attributes.device;
}

/// Finds out what some memory is, and throws if it is not what the caller said. `stream` is
/// the operation's, if it has one.
[[nodiscard]] inline operand describe(const memory_ref& given, const char* role,
                                      const resolved_stream* stream, process_state& state) {
  operand side{given};
  if (side.data == nullptr) {
    throw_invalid_argument("the %s is a null pointer", role);
  }
  if (side.owner == nullptr) {
    side.owner = state.memory.index.find(side.data, side.bytes);
  }
  if (side.owner != nullptr) {
    describe_owned(side, role, stream);
  } else {
    describe_foreign(side, role, stream);
  }
  if (side.declared_on_device && side.on_host()) {
    throw_invalid_argument(
        "the %s was given as device memory, but %p is a host pointer or has been freed", role,
        static_cast<void*>(side.data));
  }
  return side;
}

/// CUDA takes an address below an allocation for pageable memory.
[[gnu::cold, gnu::noinline]] inline void refuse_descent_below_start(const operand& side,
                                                                    const char* role) {
  const pointer_attributes last = query_pointer(side.data + side.bytes - 1);
  const allocation* const ends_in = shared_state().memory.index.find(side.data + side.bytes - 1, 1);
  if (last.type == CU_MEMORYTYPE_DEVICE || last.managed != 0 || is_unreadable(side.data) ||
      (ends_in != nullptr && ends_in->kind == origin::pinned)) {
    throw_invalid_argument("a negative stride takes the %s below the start of its allocation",
                           role);
  }
}

/// For an operand that a kernel may have to reach.
[[gnu::noinline]] inline void detect_unreachable(operand& side, const resolved_stream* stream,
                                                 process_state& state) {
  const bool may_be_unmapped =
      side.kind == memory_kind::gpu_only ||
      (side.kind == memory_kind::pinned &&
       (side.owner == nullptr || (side.owner->kind == origin::registered &&
                                  !side.owner->context->reaches_registered_by_host_address)));
  side.unreachable_by_kernels =
      side.over_link() ||
      (may_be_unmapped &&
       !is_mapped_in(stream != nullptr ? *stream->context : state.contexts.any(), side.data));
}

/// As `describe`, for memory that is copied piecemeal, perhaps by a kernel.
[[nodiscard]] inline operand describe_scattered(const memory_ref& given, const char* role,
                                                const resolved_stream* stream,
                                                process_state& state) {
  operand side = describe(given, role, stream, state);
  if (side.descends && side.kind == memory_kind::pageable) [[unlikely]] {
    refuse_descent_below_start(side, role);
  }
  if (side.kind == memory_kind::pageable &&
      state.memory.index.has_registration_in(side.data, side.bytes)) {
    side.kind = memory_kind::partly_pinned;
  }
  detect_unreachable(side, stream, state);
  return side;
}

/// For a list beside the operands: a view of device memory looks like any other.
inline pointer_attributes require_readable_by_host(const void* list, const char* role,
                                                   const char* remedy = "") {
  const pointer_attributes attributes = query_pointer(list);
  if (attributes.type == CU_MEMORYTYPE_DEVICE && attributes.managed == 0) {
    throw_invalid_argument("the %s is on device %d, but must be in host memory%s", role,
                           attributes.device, remedy);
  }
  if (attributes.type == CU_MEMORYTYPE_HOST && attributes.host_pointer == nullptr) {
    throw_invalid_argument("the %s is in host memory that the CPU has no access to", role);
  }
  return attributes;
}

/// Where an operand is, for messages.
[[nodiscard, gnu::cold, gnu::noinline]] inline std::string location_of(const operand& side) {
  switch (side.kind) {
    case memory_kind::device:
      return format("device %d", side.device);
    case memory_kind::managed:
      return "managed memory";
    case memory_kind::gpu_only:
      return "memory that only GPUs can access";
    case memory_kind::pinned:
      return "pinned host memory";
    default:
      return "pageable host memory";
  }
}

/// The default streams belong to whichever device is current at the time.
[[nodiscard]] inline const cuda_context& find_context(const stream_handle& stream) {
  context_table& contexts = process().contexts;
  if (const cuda_context* context = stream.context) {
    if (!context->alive_inlined()) {
      throw_invalid_argument("the stream was made before device %d was reset; make it again",
                             context->device);
    }
    return *context;
  }
  return stream.is_default() ? contexts.current() : contexts.of_stream(stream.handle);
}

/// A stream looked up for one operation, with its context current meanwhile.
class stream_scope {
 public:
  explicit stream_scope(const stream_handle& given) {
    if (given.context != nullptr || !enter_as_last_time(given.handle)) {
      enter(given);
    }
  }

  const resolved_stream& operator*() const noexcept { return stream_; }
  const resolved_stream* operator->() const noexcept { return &stream_; }

 private:
  /// The raw stream that this thread used last.
  static resolved_stream& last_raw() noexcept {
    thread_local resolved_stream last{nullptr, nullptr};
    return last;
  }

  /// Stream ids are never reused, so meeting the same one proves that the context is the same too.
  bool enter_as_last_time(CUstream handle) noexcept {
    const resolved_stream& last = last_raw();
    if (last.context == nullptr || last.handle != handle) {
      return false;
    }
    guard_.emplace(*last.context);
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    unsigned long long id = 0;
    if (driver().is_capturing.succeeds(handle, &status) &&
        status == CU_STREAM_CAPTURE_STATUS_NONE && driver().stream_id.succeeds(handle, &id) &&
        id == last.id) {
      stream_ = last;
      return true;
    }
    guard_.reset();
    return false;
  }

  void enter(const stream_handle& given) {
    const cuda_context& context = find_context(given);
    guard_.emplace(context);
    stream_ = {given.handle, &context, given.owner, is_capturing(given.handle)};
    if (given.context == nullptr && !given.is_default() && !stream_.capturing) {
      stream_.id = key_of(stream_).id;
      last_raw() = stream_;
    }
  }

  std::optional<context_guard> guard_;
  resolved_stream stream_{nullptr, nullptr};
};

/// Calls `action(resolved_stream)` with the stream entered, and names the operation in any error.
template <class Action>
auto with_stream(const stream_handle& stream, const char* operation, Action action) {
  require_usable_process();
  try {
    return action(*stream_scope{stream});
  } catch (const error&) {
    rethrow_from_wait(operation);
  }
}

}  // namespace GPUFERRY_NAMESPACE::detail
