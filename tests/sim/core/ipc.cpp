#include "core/ipc.hpp"

#include <unistd.h>

#include <array>
#include <bit>

#include "core/capture.hpp"
#include "core/contexts.hpp"
#include "core/memory.hpp"

namespace gpuferry_sim {
namespace {

enum class shared_kind : std::uint32_t { memory = 0x6D656D, event = 0x657665 };

/// What the bytes of a handle say.
struct handle_contents {
  shared_file::name file;
  shared_kind kind{};
  int slot = 0;          ///< Of the GPU, since ordinals differ between processes.
  CUdeviceptr base = 0;  ///< In the exporter.
  std::array<std::uint64_t, 4> unused{};
};

template <class Handle>
Handle handle_for(shared_kind kind, const shared_file& file, int device, CUdeviceptr base = 0) {
  return std::bit_cast<Handle>(
      handle_contents{file.id(), kind, sim().hardware.slots[device], base});
}

struct opened_handle {
  std::shared_ptr<shared_file> file;
  int home;
};

/// Opens what a handle names, for a GPU that must be able to reach it.
opened_handle open_handle(const handle_contents& contents, shared_kind kind, int device) {
  const machine& hardware = sim().hardware;
  require(contents.kind == kind && contents.slot >= 0 && contents.slot < hardware.installed());
  require(contents.file.process != ::getpid(), CUDA_ERROR_INVALID_CONTEXT);
  opened_handle result{shared_file::open(contents.file), hardware.ordinal_in(contents.slot)};
  require(result.file != nullptr, CUDA_ERROR_INVALID_HANDLE);
  require(result.home == device || hardware.capable(device, result.home),
          CUDA_ERROR_PEER_ACCESS_UNSUPPORTED);
  return result;
}

std::shared_ptr<allocation> mapping_of(const shared_file& file, int device) {
  for (const auto& [base, memory] : sim().allocations) {
    if (memory->shared.get() == &file && memory->device == device) return memory;
  }
  return nullptr;
}

}  // namespace

void export_memory(CUipcMemHandle* result, CUdeviceptr address) {
  current_context();
  sim().work.wait_for_running_copies();  // The pages must hold still while they are replaced.
  const std::shared_ptr<allocation> memory = allocation_at(address);
  require(result != nullptr && memory && memory->kind == memory_kind::device);
  check_healthy(memory->device);
  if (!memory->shared) {
    memory->shared = std::make_shared<shared_file>(memory->size);
    memory->shared->absorb(memory->bytes);
  }
  *result = handle_for<CUipcMemHandle>(shared_kind::memory, *memory->shared, memory->device,
                                       memory->base);
}

void open_memory(CUdeviceptr* result, CUipcMemHandle handle, unsigned flags) {
  state& all = sim();
  context& opener = current_context();
  forbid_unsafe_call();
  require(result != nullptr && flags == CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS);
  const auto contents = std::bit_cast<handle_contents>(handle);
  const auto [file, home] = open_handle(contents, shared_kind::memory, opener.device);

  std::shared_ptr<allocation> memory = mapping_of(*file, opener.device);
  if (!memory) {
    if (home != opener.device) check_room_for_peers(opener.device, home);
    memory = std::make_shared<allocation>();
    memory->kind = memory_kind::imported;
    memory->device = opener.device;
    memory->exporter_device = home;
    memory->size = file->size();
    memory->bytes = file->data();
    memory->shared = file;
    // The address is never the exporter's, even where addresses are not randomised.
    memory->base = memory->addresses.emplace(all.device_addresses, memory->size).base();
    if (memory->base == contents.base) {
      memory->addresses.reset();
      const address_range skipped{all.device_addresses, memory->size};
      memory->base = memory->addresses.emplace(all.device_addresses, memory->size).base();
    }
    list(memory);
    ++opener.mappings_of[home];
    file->hold();
  }
  ++memory->opens;
  *result = memory->base;
}

void close_memory(CUdeviceptr address) {
  const int device = current_context().device;
  forbid_unsafe_call();
  const std::shared_ptr<allocation> memory = allocation_at(address);
  require(memory && memory->kind == memory_kind::imported && memory->base == address &&
          memory->device == device);
  if (--memory->opens > 0) return;
  // CUDA may wait here, but does not promise to: work that still uses the mapping aborts.
  forget(*memory);
  memory->invalidate();
  wait_as_a_free_does(device);
}

void stop_sharing(allocation& memory) {
  if (memory.kind == memory_kind::imported) {
    --sim().contexts[memory.device].mappings_of[memory.exporter_device];
    memory.shared->let_go();
    return;
  }
  memory.shared->withdraw();
  if (memory.shared->held_elsewhere()) {
    undefined_behaviour("memory was freed while another process had it open");
  }
}

struct shared_records::layout {
  static constexpr std::uint32_t slot_count = 4096;

  std::atomic<std::uint32_t> issued, newest;
  std::array<std::uint32_t, slot_count> completed;
};

shared_records::shared_records() {
  memory_->shared = std::make_shared<shared_file>(sizeof(layout));
}

shared_records::shared_records(std::shared_ptr<shared_file> file) : imported_{true} {
  memory_->shared = std::move(file);
}

shared_records::~shared_records() {
  if (!imported_) memory_->shared->withdraw();
}

shared_records::layout& shared_records::shared() const {
  if (file().withdrawn()) {
    undefined_behaviour("an imported event was used after its exporter destroyed it");
  }
  return *reinterpret_cast<layout*>(file().data());
}

operand shared_records::slot_of(std::uint32_t number) const {
  return {memory_, reinterpret_cast<std::byte*>(&shared().completed[number % layout::slot_count])};
}

value_write shared_records::begin_record() {
  const std::uint32_t number = ++shared().issued;
  if (number > layout::slot_count && !satisfied({slot_of(number), number - layout::slot_count})) {
    abort_with("not simulated", "an interprocess event that is 4096 records ahead of one pending");
  }
  shared().newest = own_newest_ = number;
  return {slot_of(number), number};
}

std::optional<value_wait> shared_records::newest_from_elsewhere() const {
  const std::uint32_t number = shared().newest;
  if (number == own_newest_) return std::nullopt;
  return value_wait{slot_of(number), number};
}

void export_event(CUipcEventHandle* result, CUevent handle) {
  const std::shared_ptr<event> mark = sim().events.at(handle);
  check_healthy(mark->device);
  require(result != nullptr);
  require(mark->shared && !mark->shared->imported(), CUDA_ERROR_INVALID_HANDLE);
  *result = handle_for<CUipcEventHandle>(shared_kind::event, mark->shared->file(), mark->device);
}

void open_event(CUevent* result, CUipcEventHandle handle) {
  auto mark = std::make_shared<event>();
  mark->owner = current_context().owner();
  mark->device = mark->owner->device;
  mark->timed = false;
  require(result != nullptr);
  mark->shared = std::make_shared<shared_records>(
      open_handle(std::bit_cast<handle_contents>(handle), shared_kind::event, mark->device).file);
  *result = sim().events.insert(std::move(mark));
}

}  // namespace gpuferry_sim
