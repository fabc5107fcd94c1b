#include "core/pointers.hpp"

#include <cstring>

#include "core/contexts.hpp"
#include "core/memory.hpp"
#include "core/virtual_memory.hpp"

namespace gpuferry_sim {
namespace {

struct pointer_facts {
  unsigned memory_type = 0, managed = 0, mapped = 0, exportable = 0;
  unsigned long long id = 0;
  int device = 0;
  CUcontext owner = nullptr;
  CUmemoryPool origin = nullptr;
  CUdeviceptr device_pointer = 0, host_pointer = 0, start = 0;
  std::size_t size = 0;
};

pointer_facts facts_about(CUdeviceptr address) {
  pointer_facts facts;
  const std::shared_ptr<allocation> memory = allocation_at(address);
  if (!memory) {
    if (const auto next = sim().reservations.upper_bound(address);
        next != sim().reservations.begin()) {
      const auto& [start, range] = *std::prev(next);
      if (address - start < range->addresses.size()) {
        facts.start = start;
        facts.size = range->addresses.size();
      }
    }
    return facts;
  }
  if (memory->awaits_graph()) return facts;
  facts.memory_type =
      memory->page_locked() || memory->in_host_memory ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
  facts.managed = memory->kind == memory_kind::managed ? 1 : 0;
  facts.mapped = 1;
  facts.exportable = memory->kind == memory_kind::device ? 1 : 0;
  facts.id = memory->id;
  facts.device = reported_device(*memory);
  facts.start = memory->reserved ? memory->reserved->addresses.base() : memory->base;
  facts.size = memory->reserved ? memory->reserved->addresses.size() : memory->size;
  facts.owner = handle_of(memory->owner);
  if (memory->origin) facts.origin = memory->origin->handle;
  const int viewer = this_thread.current != nullptr ? this_thread.current->device : memory->device;
  if (reaches(viewer, *memory)) facts.device_pointer = device_address_of(*memory, address);
  if (!memory->on_gpu()) facts.host_pointer = address;
  return facts;
}

void report(const pointer_facts& facts, CUpointer_attribute attribute, void* value) {
  require(value != nullptr);
  // NOLINTNEXTLINE(bugprone-sizeof-expression): some facts are handles, which are pointers.
  const auto give = [value](auto fact) { std::memcpy(value, &fact, sizeof fact); };
  switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT:
      return give(facts.owner);
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
      return give(facts.memory_type);
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
      return give(facts.device_pointer);
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
      return give(facts.host_pointer);
    case CU_POINTER_ATTRIBUTE_IS_MANAGED:
      return give(facts.managed);
    case CU_POINTER_ATTRIBUTE_MAPPED:
      return give(facts.mapped);
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
      return give(facts.device);
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
      return give(facts.start);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
      return give(facts.size);
    case CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE:
      return give(facts.origin);
    case CU_POINTER_ATTRIBUTE_BUFFER_ID:
      return give(facts.id);
    case CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE:
      return give(facts.exportable);
    default:
      abort_with("not simulated", "pointer attribute " + std::to_string(attribute));
  }
}

}  // namespace

void get_pointer_attribute(void* value, CUpointer_attribute attribute, CUdeviceptr address) {
  const pointer_facts facts = facts_about(address);
  require(facts.mapped != 0);
  if (attribute == CU_POINTER_ATTRIBUTE_DEVICE_POINTER) {
    current_context();
    require(facts.device_pointer != 0);
  }
  require(attribute != CU_POINTER_ATTRIBUTE_HOST_POINTER || facts.host_pointer != 0);
  report(facts, attribute, value);
}

void get_pointer_attributes(unsigned count, CUpointer_attribute* attributes, void** values,
                            CUdeviceptr address) {
  require(count > 0 && attributes != nullptr && values != nullptr);
  const pointer_facts facts = facts_about(address);
  for (unsigned index = 0; index < count; ++index) report(facts, attributes[index], values[index]);
}

}  // namespace gpuferry_sim
