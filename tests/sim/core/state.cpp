#include "core/state.hpp"

#include <pthread.h>

#include <charconv>
#include <cstdlib>

namespace gpuferry_sim {
namespace {

std::string_view environment(const char* name, std::string_view fallback) {
  const char* const value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : fallback;
}

std::uint64_t seed_from_environment() {
  const std::string_view text = environment("GPUFERRY_SIM_SEED", "0");
  const char* const end = text.data() + text.size();
  std::uint64_t seed = 0;
  if (const auto parsed = std::from_chars(text.data(), end, seed);
      parsed.ec != std::errc{} || parsed.ptr != end) {
    abort_with("GPUFERRY_SIM_SEED is not an unsigned integer", text);
  }
  return seed;
}

machine visible_machine() {
  const machine& whole = machine::from_environment();
  const char* const list = std::getenv("CUDA_VISIBLE_DEVICES");
  if (list == nullptr) return whole;
  // A list of UUIDs that names no simulated GPU is meant for real ones.
  const machine seen = whole.seen_through(list);
  return seen.devices == 0 && (*list == 'G' || *list == 'M') ? whole : seen;
}

void after_fork_in_child() {
  if (sim().initialised) sim().unavailable = CUDA_ERROR_NOT_INITIALIZED;
  sim().mutex.unlock();
}

}  // namespace

state::state()
    : hardware{visible_machine()},
      dice{seed_from_environment(), hardware.coherent},
      unavailable{static_cast<CUresult>(hardware.startup_error)} {
  for (int device = 0; device < hardware.devices; ++device) {
    contexts[device].device = device;
    memory[device].capacity = hardware.memory;
  }
  ::pthread_atfork([] { sim().mutex.lock(); }, [] { sim().mutex.unlock(); }, after_fork_in_child);
}

state& sim() {
  static auto* const instance = new state;
  return *instance;
}

entered::entered() {
  this_thread.inside_simulator = true;
  sim().mutex.lock();
  if (this_thread.number == 0) this_thread.number = ++sim().last_id;
}

entered::~entered() {
  sim().mutex.unlock();
  this_thread.inside_simulator = false;
}

}  // namespace gpuferry_sim
