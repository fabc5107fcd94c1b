#include "core/memory.hpp"

#include <cuda_runtime_api.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/capture.hpp"
#include "core/contexts.hpp"
#include "core/ipc.hpp"
#include "core/pools.hpp"

namespace gpuferry_sim {
namespace {

std::size_t page_size() { return static_cast<std::size_t>(::sysconf(_SC_PAGESIZE)); }

/// The current device, for a call that a capture may bar.
int device_for_unsafe_call() {
  const int device = current_context().device;
  forbid_unsafe_call();
  return device;
}

void check_can_pin(std::size_t size) {
  const state& all = sim();
  require(all.pinned_bytes <= all.pinned_limit && size <= all.pinned_limit - all.pinned_bytes,
          CUDA_ERROR_OUT_OF_MEMORY);
}

/// Makes and lists memory that the host can touch, at `bytes` or else in new storage.
std::shared_ptr<allocation> make_host_allocation(memory_kind kind, int device, std::size_t size,
                                                 std::byte* bytes = nullptr) {
  auto memory = std::make_shared<allocation>();
  memory->kind = kind;
  memory->device = device;
  memory->size = size;
  memory->bytes = bytes != nullptr ? bytes : memory->storage.emplace(size, page_size()).data();
  memory->base = address_of(memory->bytes);
  list(memory);
  (memory->page_locked() ? sim().pinned_bytes : sim().live_device_bytes) += size;
  return memory;
}

/// Whether the range is mapped and, as far as its two ends show, writable if it must be.
bool can_be_pinned(CUdeviceptr address, std::size_t size, bool writable) {
  const std::size_t page = page_size();
  std::byte* const first = pointer_to(address / page * page);
  std::byte* const last = pointer_to((address + size - 1) / page * page);
  if (::msync(first, static_cast<std::size_t>(last - first) + page, MS_ASYNC) != 0) return false;
  constexpr int populate_write = 23;  // MADV_POPULATE_WRITE, from Linux 5.14.
  if (!writable || ::madvise(first, 0, populate_write) != 0) return true;
  return ::madvise(first, page, populate_write) == 0 && ::madvise(last, page, populate_write) == 0;
}

void free_after_waiting(const std::shared_ptr<allocation>& memory) {
  check_healthy(memory->device);
  wait_as_a_free_does(memory->device);
  if (allocation_at(memory->base) != memory) undefined_behaviour("memory was freed twice at once");
  forget(*memory);
  memory->invalidate();
}

}  // namespace

std::shared_ptr<allocation> allocation_at(CUdeviceptr address) {
  const auto next = sim().allocations.upper_bound(address);
  if (next == sim().allocations.begin()) return nullptr;
  const std::shared_ptr<allocation>& candidate = std::prev(next)->second;
  return address - candidate->base < candidate->size ? candidate : nullptr;
}

void remember_freed(const std::shared_ptr<allocation>& memory) {
  auto& freed = sim().freed;
  auto first = freed.upper_bound(memory->base);
  if (freed_range_at(memory->base) != nullptr) --first;
  freed.erase(first, freed.lower_bound(memory->base + memory->size));
  freed[memory->base] = {memory->size, ++sim().last_id, memory};
}

const freed_range* freed_range_at(CUdeviceptr address) {
  const auto next = sim().freed.upper_bound(address);
  if (next == sim().freed.begin()) return nullptr;
  const auto& [base, candidate] = *std::prev(next);
  return address - base < candidate.size ? &candidate : nullptr;
}

operand operand_at(CUdeviceptr address, std::size_t size) {
  require(address != 0 && address + size >= address);
  std::shared_ptr<allocation> owner = allocation_at(address);
  if (!owner) {
    require(!sim().device_addresses.contains(address));
    return {nullptr, pointer_to(address)};
  }
  // Only mappings that adjoin can be spanned, even from one reservation into the next.
  for (std::shared_ptr<allocation> part = owner;;) {
    const CUdeviceptr end = part->base + part->size;
    require(reaches(part->device, *part));
    if (address + size <= end) break;
    part = allocation_at(end);
    require(part && part->reserved && owner->reserved);
  }
  std::byte* const bytes = owner->bytes + (address - owner->base);
  return {std::move(owner), bytes};
}

bool reaches(int device, const allocation& memory) {
  switch (memory.kind) {
    case memory_kind::device:
      return device == memory.device || sim().contexts[device].peer_enabled[memory.device];
    case memory_kind::imported:
      return device == memory.device;
    case memory_kind::pool:
      return memory.origin->granted[device];
    case memory_kind::mapped:
      return memory.access[device] != CU_MEM_ACCESS_FLAGS_PROT_NONE;
    default:
      return true;
  }
}

CUdeviceptr device_address_of(const allocation& memory, CUdeviceptr address) {
  const bool elsewhere = memory.kind == memory_kind::registered &&
                         sim().dice.behaves(behaviour::registered_at_another_address);
  return elsewhere ? address | other_address_bit : address;
}

int reported_device(const allocation& memory) {
  const bool hidden = memory.home() >= sim().hardware.devices;
  return hidden || sim().dice.behaves(behaviour::import_reports_opener) ? memory.device
                                                                        : memory.home();
}

void check_room_on(int device, std::size_t size) {
  const device_memory& memory = sim().memory[device];
  require(memory.taken <= memory.capacity && size <= memory.capacity - memory.taken,
          CUDA_ERROR_OUT_OF_MEMORY);
}

std::shared_ptr<allocation> make_gpu_allocation(memory_kind kind, int device, std::size_t size) {
  auto memory = std::make_shared<allocation>();
  memory->kind = kind;
  memory->device = device;
  memory->size = size;
  memory->base = memory->addresses.emplace(sim().device_addresses, size).base();
  const bool exportable = kind == memory_kind::device;
  memory->bytes =
      memory->storage.emplace(size, exportable ? backing::own_pages : alignof(std::max_align_t))
          .data();
  list(memory);
  sim().live_device_bytes += size;
  return memory;
}

void list(const std::shared_ptr<allocation>& memory) {
  memory->id = ++sim().last_id;
  if (memory->kind != memory_kind::pool && memory->kind != memory_kind::mapped) {
    memory->owner = this_thread.current->owner();
  }
  if (!sim().allocations.emplace(memory->base, memory).second) {
    undefined_behaviour("host memory was freed while it was registered");
  }
}

void forget(allocation& memory) {
  state& all = sim();
  if (memory.shared) stop_sharing(memory);
  if (memory.kind != memory_kind::imported) {
    (memory.page_locked() ? all.pinned_bytes : all.live_device_bytes) -= memory.size;
  }
  if (memory.kind == memory_kind::device) all.memory[memory.device].taken -= memory.size;
  if (memory.kind == memory_kind::pool) return_to_pool(*memory.origin, memory.size);
  remember_freed(all.allocations.at(memory.base));
  all.allocations.erase(memory.base);
}

void wait_as_a_free_does(int device) {
  state& all = sim();
  ++all.blocking_frees;
  const bool everywhere = all.dice.behaves(behaviour::free_waits_for_peers);
  for (int other = 0; other < all.hardware.devices; ++other) {
    if (everywhere || other == device) all.work.wait_for_device(other);
  }
}

void release_context_memory(const context& owner) {
  for (const auto& [base, memory] : std::map{sim().allocations}) {
    if (memory->owner != &owner) continue;
    forget(*memory);
    memory->invalidate();
  }
}

void allocate_device(CUdeviceptr* result, std::size_t size) {
  const int device = device_for_unsafe_call();
  require(result != nullptr && size > 0);
  check_room_on(device, size);
  *result = make_gpu_allocation(memory_kind::device, device, size)->base;
  sim().memory[device].taken += size;
}

void allocate_managed(CUdeviceptr* result, std::size_t size, unsigned flags) {
  const int device = device_for_unsafe_call();
  require(result != nullptr && size > 0);
  require(flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST);
  *result = make_host_allocation(memory_kind::managed, device, size)->base;
}

void free_device(CUdeviceptr address) {
  device_for_unsafe_call();
  if (address == 0) return;
  const std::shared_ptr<allocation> memory = allocation_at(address);
  require(memory && memory->base == address && !memory->page_locked() && !memory->reserved);
  require(memory->kind != memory_kind::imported);
  if (memory->kind != memory_kind::pool) return free_after_waiting(memory);
  forget(*memory);
  memory->invalidate();
}

void get_symbol_address(CUdeviceptr* result, const void* symbol) {
  const int device = current_context().device;
  const auto found = sim().variables.find(symbol);
  require(found != sim().variables.end(), static_cast<CUresult>(cudaErrorInvalidSymbol));
  auto& [size, address] = found->second;
  if (address[device] == 0) {
    address[device] = make_gpu_allocation(memory_kind::device, device, size)->base;
    sim().memory[device].taken += size;
  }
  out(result) = address[device];
}

void get_address_range(CUdeviceptr* base, std::size_t* size, CUdeviceptr address) {
  current_context();
  const std::shared_ptr<allocation> memory = allocation_at(address);
  require(memory != nullptr, CUDA_ERROR_NOT_FOUND);
  if (base != nullptr) *base = memory->base;
  if (size != nullptr) *size = memory->size;
}

void get_memory_info(std::size_t* available, std::size_t* total) {
  const device_memory& memory = sim().memory[current_context().device];
  if (available != nullptr) *available = memory.capacity - std::min(memory.taken, memory.capacity);
  if (total != nullptr) *total = memory.capacity;
}

void allocate_pinned(void** result, std::size_t size, unsigned flags) {
  constexpr unsigned known =
      CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP | CU_MEMHOSTALLOC_WRITECOMBINED;
  const int device = device_for_unsafe_call();
  require(result != nullptr && (flags & ~known) == 0);
  check_can_pin(size);
  *result = nullptr;
  if (size > 0) {
    const std::shared_ptr<allocation> made =
        make_host_allocation(memory_kind::pinned, device, size);
    made->host_flags = flags;
    *result = made->bytes;
  }
}

void free_pinned(void* pointer) {
  device_for_unsafe_call();
  if (pointer == nullptr) return;
  const std::shared_ptr<allocation> memory = allocation_at(address_of(pointer));
  require(memory && memory->kind == memory_kind::pinned && memory->bytes == pointer);
  free_after_waiting(memory);
}

void register_host(void* pointer, std::size_t size, unsigned flags) {
  constexpr unsigned known =
      CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP | CU_MEMHOSTREGISTER_READ_ONLY;
  const int device = device_for_unsafe_call();
  require(!sim().dice.behaves(behaviour::no_host_registration), CUDA_ERROR_NOT_SUPPORTED);
  const CUdeviceptr address = address_of(pointer);
  require(address != 0 && address + size > address && (flags & ~known) == 0);
  require(!sim().device_addresses.contains(address));

  if (const auto next = sim().allocations.lower_bound(address + size);
      next != sim().allocations.begin()) {
    const allocation& nearest = *std::prev(next)->second;
    require(nearest.base + nearest.size <= address, nearest.kind == memory_kind::registered
                                                        ? CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED
                                                        : CUDA_ERROR_INVALID_VALUE);
  }
  const bool read_only = (flags & CU_MEMHOSTREGISTER_READ_ONLY) != 0;
  require(can_be_pinned(address, size, !read_only));
  check_can_pin(size);
  const std::shared_ptr<allocation> made =
      make_host_allocation(memory_kind::registered, device, size, pointer_to(address));
  made->read_only = read_only;
  made->host_flags = flags & CU_MEMHOSTREGISTER_PORTABLE;
}

void get_host_flags(unsigned* flags, void* pointer) {
  const std::shared_ptr<allocation> memory = allocation_at(address_of(pointer));
  require(memory && memory->page_locked());
  out(flags) = memory->host_flags | CU_MEMHOSTALLOC_DEVICEMAP;
}

void unregister_host(void* pointer) {
  device_for_unsafe_call();
  require(pointer != nullptr);
  const std::shared_ptr<allocation> memory = allocation_at(address_of(pointer));
  require(memory && memory->page_locked(), CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED);
  require(memory->kind == memory_kind::registered && memory->bytes == pointer);
  if (!sim().dice.behaves(behaviour::host_page_tables)) return free_after_waiting(memory);
  forget(*memory);
}

void get_device_pointer(CUdeviceptr* result, void* pointer, unsigned flags) {
  current_context();
  const std::shared_ptr<allocation> memory = allocation_at(address_of(pointer));
  require(flags == 0 && memory && !memory->on_gpu());
  out(result) = device_address_of(*memory, address_of(pointer));
}

}  // namespace gpuferry_sim
