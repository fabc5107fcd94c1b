// Prints the library's rates on simulated machines beside their targets.

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>

#include "cases.hpp"
#include "planner.hpp"
#include "published.hpp"
#include "table.hpp"

namespace modelled {
namespace {

constexpr const char* usage = R"(Usage: gpuferry_modelled [--detail] [name]...

Prints rates on the simulator's modelled clock beside the driver's and their targets, as Markdown.
It also prints the simulator's error against published measurements of real machines.
A name is a simulated machine other than broken_p2p, or planner for the planner's wall time.
With none, it takes the machine in GPUFERRY_SIM if that is set, and otherwise all.

  --detail   Adds a row for every case, ahead of the worst of each kind.

Exits with 1 if a modelled target is missed, and with 2 on an error.
)";

/// A process simulates one machine and never gives up a GPU, so each measurement gets its own.
void measure_in_child(const std::string& machine_name, std::vector<sample>& samples,
                      const std::function<std::vector<sample>()>& measure) {
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> results{std::tmpfile(), close};
  if (!results) throw std::runtime_error{"cannot create a temporary file"};
  std::fflush(stdout);
  const pid_t child = ::fork();
  if (child == 0) {
    ::setenv("GPUFERRY_SIM", machine_name.c_str(), 1);
    const std::vector<sample> taken = measure();  // An exception ends the child by way of main.
    const std::size_t count =
        std::fwrite(taken.data(), sizeof(sample), taken.size(), results.get());
    std::_Exit(count == taken.size() && std::fflush(results.get()) == 0 ? 0 : 2);
  }
  int status = 0;
  if (child < 0 || ::waitpid(child, &status, 0) != child || status != 0) {
    throw std::runtime_error{"a measurement on " + machine_name + " failed"};
  }
  static_cast<void>(std::fseek(results.get(), 0, SEEK_SET));
  for (sample one{}; std::fread(&one, sizeof one, 1, results.get()) == 1;) samples.push_back(one);
}

std::vector<sample> measure_machine(const std::string& name) {
  const gpuferry_sim::machine& box = gpuferry_sim::machine::named(name);
  std::vector<sample> samples;
  measure_in_child(name, samples, [&] { return measure_whole(box); });
  if (box.devices > 1) {
    measure_in_child(name, samples, [&] { return measure_halo(box); });
    measure_in_child(name, samples, [&] { return measure_all_pairs(box); });
  }
  measure_in_child(name, samples, [&] { return measure_slowed(box); });
  for (const bool peer_access : {true, false}) {
    measure_in_child(name, samples, [&] { return measure_published(box, peer_access); });
  }
  if (box.devices <= 2) return samples;
  for (int first = 0; first < box.devices; ++first) {
    for (int second = first + 1; second < box.devices; ++second) {
      measure_in_child(name, samples, [&] { return measure_pair_alone(first, second); });
    }
  }
  return samples;
}

int run(std::vector<std::string> names) {
  const std::vector<std::string> known{
      "cube8",        "nvswitch8",     "pcie10",     "nvlink2",      "no_p2p", "single",
      "a100_switch8", "a100_bridged4", "slow_peer6", "h100_switch8", "gh200",  "planner"};
  if (std::erase(names, "--help") > 0) {
    std::fputs(usage, stdout);
    return 0;
  }
  const bool detail = std::erase(names, "--detail") > 0;
  if (const char* const chosen = std::getenv("GPUFERRY_SIM"); names.empty()) {
    names = chosen != nullptr && *chosen != '\0' ? std::vector<std::string>{chosen} : known;
  }
  for (const std::string& name : names) {
    if (std::find(known.begin(), known.end(), name) != known.end()) continue;
    std::fprintf(stderr, "%s\n", usage);
    throw std::runtime_error{"there are no targets for \"" + name + "\""};
  }

  const bool planner = std::erase(names, "planner") > 0;
  bool all_met = true;
  if (!names.empty()) print_heading();
  std::vector<std::pair<std::string, std::vector<sample>>> machines;
  for (const std::string& name : names) {
    const std::vector<sample>& samples = machines.emplace_back(name, measure_machine(name)).second;
    if (detail) print_detail(name, samples);
    all_met = print_rows(name, samples) && all_met;
  }
  all_met = print_errors(machines) && all_met;
  if (planner) print_planner_times();
  return all_met ? 0 : 1;
}

}  // namespace
}  // namespace modelled

int main(int argc, char** argv) {
  try {
    return modelled::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "gpuferry_modelled: %s\n", error.what());
    return 2;
  }
}
