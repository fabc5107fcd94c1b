#pragma once

// What the report knows about a machine, as plain data. Rates are in bytes a second.

#include <cstddef>
#include <string>
#include <vector>

namespace machine_report {

/// Stands for pinned host memory wherever a GPU's number is expected.
inline constexpr int host = -1;

struct gpu {
  std::string name;
  std::string uuid;
  int numa_node = -1;
  int host_link = 0;
  double host_bandwidth = 0;
};

/// One direction between two GPUs, or between a GPU and the host.
struct leg {
  int from = host;
  int to = host;

  std::string kind{};
  int nvlinks = 0;
  bool capable = false;
  bool verified = false;
  double nominal = 0;  ///< 0 where it is not known.

  std::string path{};
  std::vector<int> via{};
  std::string reason{};

  double one_way = 0;
  double two_way = 0;  ///< The sum of this direction and its reverse, running at once.
  double latency = 0;  ///< In seconds.
  bool intact = true;

  [[nodiscard]] bool touches_host() const { return from == host || to == host; }
};

struct findings {
  bool modelled = false;
  bool calibrated = false;
  std::size_t copy_bytes = 0;
  std::string library_version;
  std::string driver_version;  ///< The newest CUDA that the driver supports.
  std::string runtime_version;
  std::string peer_mode;
  std::string topology_json;
  std::vector<gpu> gpus;
  std::vector<leg> legs;

  /// The GPUs' numbers and then `host`: the rows and columns of a matrix.
  [[nodiscard]] std::vector<int> ends() const {
    std::vector<int> all(gpus.size() + 1, host);
    for (std::size_t id = 0; id < gpus.size(); ++id) all[id] = static_cast<int>(id);
    return all;
  }

  /// Null on the diagonal.
  [[nodiscard]] const leg* between(int from, int to) const {
    for (const leg& each : legs) {
      if (each.from == from && each.to == to) return &each;
    }
    return nullptr;
  }

  [[nodiscard]] bool intact() const {
    bool all = true;
    for (const leg& each : legs) all = all && each.intact;
    return all;
  }
};

}  // namespace machine_report
