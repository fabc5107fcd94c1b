#include "control.hpp"

#include "core/contexts.hpp"
#include "nvml/nvml.hpp"

namespace gpuferry_sim {
namespace {

int existing(int device) {
  if (device < 0 || device >= sim().hardware.installed()) {
    abort_with("a control was given a GPU that does not exist", std::to_string(device));
  }
  return device;
}

/// Runs a function on the simulator's state, under its lock.
template <class Function>
auto locked(Function function) {
  const entered inside;
  return function(sim());
}

// NOLINTNEXTLINE(cppcoreguidelines-virtual-class-destructor): it is final, and never deleted.
class controller final : public control {
 public:
  [[nodiscard]] std::string_view machine() const override {
    return locked([](state& all) { return all.hardware.name; });
  }
  [[nodiscard]] std::uint64_t seed() const override {
    return locked([](state& all) { return all.dice.seed(); });
  }
  void reseed(std::uint64_t value) override {
    locked([&](state& all) { all.dice.reseed(value); });
  }
  void set_behaviour(behaviour which, std::optional<bool> value) override {
    locked([&](state& all) { all.dice.fix(which, value); });
  }

  [[nodiscard]] std::uint64_t peer_bytes(int from, int to) const override {
    return locked([&](state& all) { return all.links.moved.peer[existing(from)][existing(to)]; });
  }
  [[nodiscard]] std::uint64_t host_to_device_bytes(int device) const override {
    return locked([&](state& all) { return all.links.moved.uploaded[existing(device)]; });
  }
  [[nodiscard]] std::uint64_t device_to_host_bytes(int device) const override {
    return locked([&](state& all) { return all.links.moved.downloaded[existing(device)]; });
  }
  [[nodiscard]] std::uint64_t local_bytes(int device) const override {
    return locked([&](state& all) { return all.links.moved.local[existing(device)]; });
  }
  void reset_traffic() override {
    locked([](state& all) { all.links.moved = {}; });
  }
  [[nodiscard]] double clock() const override {
    return locked([](state& all) { return all.links.now(); });
  }
  void model_time_only(std::optional<std::size_t> largest_written) override {
    locked([&](state& all) {
      all.links.largest_written = largest_written;
      all.links.timed_thread =
          largest_written ? std::optional{std::this_thread::get_id()} : std::nullopt;
    });
  }

  [[nodiscard]] std::uint64_t calls(std::string_view name) const override {
    return locked([&](state& all) { return all.calls.contains(name) ? all.calls.at(name) : 0; });
  }
  [[nodiscard]] std::uint64_t blocking_frees() const override {
    return locked([](state& all) { return all.blocking_frees; });
  }
  void reset_calls() override {
    locked([](state& all) {
      all.calls.clear();
      all.blocking_frees = 0;
    });
  }
  [[nodiscard]] bool inside_simulator() const noexcept override {
    return this_thread.inside_simulator;
  }

  void fail(const failure& what) override {
    locked([&](state& all) {
      all.failure = {
          std::string{what.call}, what.nth, static_cast<CUresult>(what.code), what.always, {}};
    });
  }
  void clear_failure() override {
    locked([](state& all) { all.failure.remaining = 0; });
  }
  [[nodiscard]] std::string_view failed_call() const override {
    return locked([](state& all) { return all.failure.fired_in; });
  }
  void raise_fault(int device, int code) override {
    locked([&](state& all) {
      if (!all.contexts[existing(device)].active) {
        abort_with("raise_fault", "a GPU with no context runs nothing that could fault");
      }
      gpuferry_sim::raise_fault(device, static_cast<CUresult>(code));
    });
  }
  void break_link(int from, int to, link_fault how) override {
    locked([&](state& all) { all.links.faults[existing(from)][existing(to)] = how; });
  }
  void slow_link(int from, int to, std::optional<double> gib_per_second) override {
    if (gib_per_second.value_or(1) <= 0) abort_with("slow_link", "the rate must be positive");
    locked([&](state& all) { all.links.slowed[existing(from)][existing(to)] = gib_per_second; });
  }
  void set_copy_engines(std::optional<int> count) override {
    if (count.value_or(1) < 1 || count.value_or(1) > link_model::max_copy_engines)
      abort_with("set_copy_engines", "the count must be from 1 to 8");
    locked([&](state& all) { all.links.copy_engines = count.value_or(all.hardware.copy_engines); });
  }
  void fail_nvml(bool fails) override { gpuferry_sim_fail_nvml(fails); }
  void limit_device_memory(int device, std::size_t bytes) override {
    locked([&](state& all) {
      all.memory[existing(device)].capacity = std::min(bytes, all.hardware.memory);
    });
  }
  void limit_pinned_memory(std::size_t bytes) override {
    locked([&](state& all) { all.pinned_limit = bytes; });
  }

  void declare_device_variable(const void* symbol, std::size_t size) override {
    locked([&](state& all) { all.variables[symbol].size = size; });
  }

  [[nodiscard]] bool has_context(int device) const override {
    return locked([&](state& all) { return all.contexts[existing(device)].active; });
  }
  [[nodiscard]] bool ever_had_context(int device) const override {
    return locked([&](state& all) { return all.contexts[existing(device)].ever_active; });
  }
  [[nodiscard]] bool peer_enabled(int from, int to) const override {
    return locked([&](state& all) { return all.contexts[existing(from)].linked_to(existing(to)); });
  }
  [[nodiscard]] resources live() const override {
    return locked([](state& all) {
      resources held{all.live_device_bytes, all.pinned_bytes, all.streams.size(),
                     all.events.size()};
      for (const context& opener : all.contexts.values) {
        for (const int count : opener.mappings_of.values)
          held.imports += static_cast<std::size_t>(count);
      }
      return held;
    });
  }
  [[nodiscard]] launch last_launch() const override {
    return locked([](state& all) { return all.last_launch; });
  }
  [[nodiscard]] int last_copy_priority() const override {
    return locked([](state& all) { return all.last_copy_priority; });
  }
};

constinit controller the_controller;

}  // namespace
}  // namespace gpuferry_sim

extern "C" gpuferry_sim::control* gpuferry_sim_control() { return &gpuferry_sim::the_controller; }
