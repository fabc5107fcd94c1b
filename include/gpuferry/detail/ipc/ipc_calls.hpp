#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <gpuferry/detail/ipc/importing.hpp>
#include <gpuferry/detail/ipc/shared_event.hpp>

namespace GPUFERRY_NAMESPACE::detail {

GPUFERRY_DETAIL_ENTRY handle_bytes export_bytes(const memory_ref& given, std::size_t element_size,
                                                bool read_only) {
  process_state& state = process();
  try {
    memory_record record{.from = {.process = ipc_state().identity, .gpu = {}, .probe = {}},
                         .alloc = {},
                         .bytes = given.bytes,
                         .element_size = static_cast<std::uint32_t>(element_size),
                         .read_only = read_only ? 1U : 0U};
    if (given.bytes == 0) {
      return serialize(record);
    }
    const operand memory = describe(given, "range", nullptr, state);
    if (!memory.on_device()) {
      throw_invalid_argument("only a GPU's own memory can be shared, and this is in %s",
                             location_of(memory).c_str());
    }
    if (memory.imported()) {
      throw_invalid_argument("it is imported itself; pass on the handle that it was opened with");
    }
    if (memory.owner != nullptr && memory.owner->kind == origin::resource) {
      throw_invalid_argument(
          "its memory resource would reuse it while others have it open; copy it to a "
          "device_buffer(size, device) and export that");
    }
    const cuda_context& context = state.contexts.primary(memory.device);
    record.from = exporters().of(context);
    if (memory.owner != nullptr && memory.owner->kind == origin::device) {
      record.alloc = share(*memory.owner);
      record.offset = address_of(memory.data) - memory.base;
    } else {
      // When such memory ends is not the library's to know, so it is on offer as long as the probe.
      const pointer_attributes whole = query_pointer(memory.data);
      record.alloc = {record.from.probe.lease, whole.size, cuda_handle_of(whole.start, context)};
      record.offset = address_of(memory.data) - whole.start;
    }
    return serialize(record);
  } catch (const error&) {
    rethrow_from("exporting %zu bytes", given.bytes);
  }
}

GPUFERRY_DETAIL_ENTRY imported_bytes import_bytes(std::span<const std::byte> handle,
                                                  std::size_t element_size, bool read_only,
                                                  int device) {
  process_state& state = process();
  try {
    const auto record = deserialize<memory_record>(handle);
    require_other_process(record.from.process);
    if (record.element_size != element_size) {
      throw_invalid_argument(
          "it was exported with elements of %u bytes, and is opened with elements of %zu",
          record.element_size, element_size);
    }
    if (record.read_only != 0 && !read_only) {
      throw_invalid_argument("it was exported as const, so open it with a const element type");
    }
    if (record.bytes == 0) {
      return {};
    }
    state.memory.close_imports(false);
    const cuda_context& context = state.contexts.primary(device);
    owned_block alloc = open_block(record, context);
    std::byte* const data = alloc->data + record.offset;
    return {opaque_ptr{alloc.release()}, data, record.bytes};
  } catch (const error&) {
    rethrow_from("opening another process's memory on device %d", device);
  }
}

GPUFERRY_DETAIL_ENTRY void dispose(allocation* mapping) noexcept { retire_block{}(mapping); }

GPUFERRY_DETAIL_ENTRY void dispose(shared_event* event) noexcept { delete event; }

GPUFERRY_DETAIL_ENTRY opaque_ptr<shared_event> make_ipc_event(int device) try {
  return opaque_ptr{new shared_event{process().contexts.primary(device)}};
} catch (const error&) {
  rethrow_from("making a shared event on device %d", device);
}

GPUFERRY_DETAIL_ENTRY opaque_ptr<shared_event> open_ipc_event(std::span<const std::byte> handle,
                                                              int device) try {
  return opaque_ptr{new shared_event{handle, process().contexts.primary(device)}};
} catch (const error&) {
  rethrow_from("opening another process's event on device %d", device);
}

[[nodiscard]] inline const shared_event& usable(const shared_event* event) {
  require_usable_process();
  if (event == nullptr) {
    throw_invalid_argument("gpuferry: the event has been moved from");
  }
  return *event;
}

GPUFERRY_DETAIL_ENTRY handle_bytes export_ipc_event(const shared_event* event) {
  return usable(event).handle();
}

GPUFERRY_DETAIL_ENTRY void record_ipc_event(const shared_event* event,
                                            const stream_handle& stream) {
  with_stream(stream, "recording a shared event",
              [&own = usable(event)](const resolved_stream& on) { own.record(on); });
}

GPUFERRY_DETAIL_ENTRY void wait_for_ipc_event(const shared_event* event,
                                              const stream_handle& stream) {
  with_stream(stream, "waiting for a shared event",
              [&own = usable(event)](const resolved_stream& on) { own.wait_on(on); });
}

GPUFERRY_DETAIL_ENTRY bool query_ipc_event(const shared_event* event) try {
  return is_complete(query(usable(event).get()), "cuEventQuery");
} catch (const cuda_error&) {
  rethrow_from_wait("querying a shared event");
}

GPUFERRY_DETAIL_ENTRY void synchronize_ipc_event(const shared_event* event) try {
  const owned_event& own = usable(event).get();
  const context_guard guard{own.context()};
  const relaxed_capture relaxed;
  driver().synchronize_event(own.get());
} catch (const cuda_error&) {
  rethrow_from_wait("synchronizing a shared event");
}

}  // namespace GPUFERRY_NAMESPACE::detail
