#include "core/streams.hpp"

#include <algorithm>

#include "core/capture.hpp"
#include "core/contexts.hpp"
#include "core/memory.hpp"
#include "core/pools.hpp"

namespace gpuferry_sim {
namespace {

stream_ptr uncaptured_stream(CUstream handle) {
  stream_ptr lane = stream_at(handle);
  forbid_while_capturing(*lane);
  return lane;
}

stream_ptr observable_stream(CUstream handle) {
  stream_ptr lane = usable_stream(handle);
  forbid_while_capturing(*lane);
  forbid_unsafe_call();
  return lane;
}

operand counter_at(CUdeviceptr address, const stream& lane) {
  require(address % sizeof(cuuint32_t) == 0);
  operand word = operand_at(address & ~other_address_bit, sizeof(cuuint32_t));
  require(!word.pageable() && !word.is(memory_kind::managed) && reaches(lane.device, *word.owner));
  return word;
}

command make_wait(const stream& lane, CUdeviceptr address, cuuint32_t value, unsigned flags) {
  require((flags & CU_STREAM_WAIT_VALUE_FLUSH) == 0, CUDA_ERROR_NOT_SUPPORTED);
  require(flags <= CU_STREAM_WAIT_VALUE_NOR);
  return value_wait{counter_at(address, lane), value, flags};
}

command make_write(const stream& lane, CUdeviceptr address, cuuint32_t value, unsigned flags) {
  require(flags <= CU_STREAM_WRITE_VALUE_NO_MEMORY_BARRIER);
  operand word = counter_at(address, lane);
  require(!word.owner->read_only);
  return value_write{std::move(word), value};
}

}  // namespace

stream_ptr make_stream(context& made_in, stream_kind kind) {
  auto lane = std::make_shared<stream>();
  lane->device = made_in.device;
  lane->made_in = &made_in;
  lane->kind = kind;
  lane->id = ++sim().last_id;
  return lane;
}

stream_ptr stream_at(CUstream handle) {
  if (!is_default_stream(handle)) return sim().streams.at(handle);
  context& current = context_at(handle_of(this_thread.current));
  if (handle != CU_STREAM_PER_THREAD) return current.legacy_stream;
  stream_ptr& own = current.per_thread_streams[this_thread.number];
  if (!own) own = make_stream(current, stream_kind::blocking);
  return own;
}

stream_ptr usable_stream(CUstream handle) {
  stream_ptr lane = stream_at(handle);
  check_healthy(lane->device);
  check_capture_allows_work(*lane);
  return lane;
}

operation_ptr enqueue(const stream_ptr& lane, command what, std::vector<operation_ptr> after) {
  if (lane->capturing) {
    add_captured_node(*lane, std::move(what));
    return nullptr;
  }
  if (std::holds_alternative<copy_command>(what)) sim().last_copy_priority = lane->priority;
  sim().work.make_room(*lane);
  check_healthy(lane->device);
  const bool records_event = std::holds_alternative<marker>(what) && after.empty();
  operation_ptr submitted = sim().work.submit(lane, std::move(what), std::move(after));
  lane->entries += records_event ? 0 : 1;
  if (sim().dice.behaves(behaviour::every_call_blocks)) sim().work.wait_for(submitted);
  return submitted;
}

void create_stream(CUstream* result, unsigned flags, int priority) {
  context& current = current_context();
  require(result != nullptr && flags <= CU_STREAM_NON_BLOCKING);
  stream_ptr lane =
      make_stream(current, flags != 0 ? stream_kind::non_blocking : stream_kind::blocking);
  lane->priority = std::clamp(priority, highest_stream_priority, 0);
  *result = sim().streams.insert(std::move(lane));
}

void destroy_stream(CUstream handle) {
  require(!is_default_stream(handle), CUDA_ERROR_INVALID_HANDLE);
  const stream_ptr lane = stream_at(handle);
  check_healthy(lane->device);
  abandon_capture_from(*lane);
  sim().streams.erase(handle);
}

void synchronize_stream(CUstream handle) {
  const stream_ptr lane = observable_stream(handle);
  sim().work.wait_for(sim().work.pending_on(*lane));
  check_healthy(lane->device);
  release_idle_pool_memory();
}

CUresult query_stream(CUstream handle) {
  const stream_ptr lane = observable_stream(handle);
  return sim().work.poll(sim().work.pending_on(*lane)) ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

void get_stream_context(CUstream handle, CUcontext* result) {
  context* const made_in = stream_at(handle)->made_in;
  require(made_in->green_of == nullptr || !sim().dice.behaves(behaviour::driver_12_4),
          CUDA_ERROR_NOT_SUPPORTED);
  out(result) = handle_of(made_in);
}

void get_stream_device(CUstream handle, CUdevice* device) {
  out(device) = uncaptured_stream(handle)->device;
}

void get_stream_id(CUstream handle, unsigned long long* id) {
  out(id) = uncaptured_stream(handle)->id;
}

void get_stream_flags(CUstream handle, unsigned* flags) {
  const bool non_blocking = stream_at(handle)->kind == stream_kind::non_blocking;
  out(flags) = non_blocking ? CU_STREAM_NON_BLOCKING : CU_STREAM_DEFAULT;
}

void launch_host_function(CUstream handle, CUhostFn function, void* data) {
  require(function != nullptr);
  enqueue(usable_stream(handle), host_call{[=](CUresult) { function(data); }});
}

void add_stream_callback(CUstream handle, std::function<void(CUresult)> callback) {
  const stream_ptr lane = usable_stream(handle);
  forbid_while_capturing(*lane);
  enqueue(lane, host_call{std::move(callback), true});
}

void wait_for_value(CUstream handle, CUdeviceptr address, cuuint32_t value, unsigned flags) {
  current_context();
  const stream_ptr lane = usable_stream(handle);
  enqueue(lane, make_wait(*lane, address, value, flags));
}

void write_value(CUstream handle, CUdeviceptr address, cuuint32_t value, unsigned flags) {
  current_context();
  const stream_ptr lane = usable_stream(handle);
  enqueue(lane, make_write(*lane, address, value, flags));
}

void batch_value_operations(CUstream handle, unsigned count, CUstreamBatchMemOpParams* operations,
                            unsigned flags) {
  current_context();
  const stream_ptr lane = usable_stream(handle);
  require(operations != nullptr && count > 0 && count < 256 && flags == 0);
  std::vector<command> commands;
  for (const CUstreamBatchMemOpParams& next : std::span{operations, count}) {
    if (next.operation == CU_STREAM_MEM_OP_WAIT_VALUE_32) {
      const auto& wait = next.waitValue;
      commands.push_back(make_wait(*lane, wait.address, wait.value, wait.flags));
    } else if (next.operation == CU_STREAM_MEM_OP_WRITE_VALUE_32) {
      const auto& write = next.writeValue;
      commands.push_back(make_write(*lane, write.address, write.value, write.flags));
    } else {
      require(next.operation == CU_STREAM_MEM_OP_BARRIER, CUDA_ERROR_NOT_SUPPORTED);
    }
  }
  for (command& next : commands) {
    // The whole batch takes one place in the queue.
    const bool last = &next == &commands.back();
    if (enqueue(lane, std::move(next)) && !last) --lane->entries;
  }
}

}  // namespace gpuferry_sim
