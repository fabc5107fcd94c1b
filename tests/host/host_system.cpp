#include <linux/mempolicy.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

#include <gpuferry/detail/host/host_memory.hpp>
#include <gpuferry/detail/host/threads.hpp>

#include "support/all.hpp"

namespace gpuferry_test {
namespace {

/// A temporary directory that stands for /sys/fs/cgroup.
class cgroup_tree {
 public:
  cgroup_tree() { REQUIRE(mkdtemp(root_.data()) != nullptr); }
  cgroup_tree(const cgroup_tree&) = delete;
  cgroup_tree& operator=(const cgroup_tree&) = delete;
  ~cgroup_tree() {
    std::error_code ignored;
    std::filesystem::remove_all(root_, ignored);
  }

  void set_v2(const std::string& group, const char* quota_and_period) const {
    write(group + "/cpu.max", quota_and_period);
  }

  void set_v1(const std::string& group, const char* quota) const {
    write("/cpu" + group + "/cpu.cfs_quota_us", quota);
    write("/cpu" + group + "/cpu.cfs_period_us", "100000");
  }

  /// How many of 16 CPUs a process with this /proc/self/cgroup may use.
  [[nodiscard]] long cpus(const std::string& membership) const {
    return gf::detail::within_cgroup_quota(16, membership, root_.c_str());
  }

 private:
  void write(const std::string& name, const char* line) const {
    const std::filesystem::path file = root_ + name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream{file} << line << '\n';
  }

  std::string root_ = std::filesystem::temp_directory_path() / "gpuferry-cgroup-XXXXXX";
};

TEST_CASE("the tightest cgroup v2 quota up to the root limits the CPUs", "[host system]") {
  const cgroup_tree tree;
  CHECK(tree.cpus("") == 16);
  CHECK(tree.cpus("0::/pod/job\n") == 16);
  tree.set_v2("/pod/job", "max 100000");
  tree.set_v2("/pod", "6400000 100000");
  tree.set_v2("/neighbour", "100000 100000");
  CHECK(tree.cpus("0::/pod/job\n") == 16);
  tree.set_v2("/pod/job", "400000 50000");
  CHECK(tree.cpus("0::/pod/job\n") == 8);
  tree.set_v2("/pod", "450000 100000");
  CHECK(tree.cpus("0::/pod/job\n") == 4);
  tree.set_v2("", "20000 100000");
  CHECK(tree.cpus("0::/pod/job\n") == 1);
  CHECK(tree.cpus("0::/\n") == 1);
}

TEST_CASE("the tightest cgroup v1 quota up to the root limits the CPUs", "[host system]") {
  const std::string controllers = GENERATE("cpu", "cpu,cpuacct", "cpuacct,cpu");
  const std::string membership = "5:cpuset:/neighbour\n4:" + controllers + ":/pod/job\n0::/\n";
  CAPTURE(membership);
  const cgroup_tree tree;
  tree.set_v1("/neighbour", "100000");
  tree.set_v1("/pod/job", "-1");
  CHECK(tree.cpus(membership) == 16);
  tree.set_v1("/pod/job", "600000");
  CHECK(tree.cpus(membership) == 6);
  tree.set_v1("/pod", "300000");
  CHECK(tree.cpus(membership) == 3);
  tree.set_v1("", "200000");
  CHECK(tree.cpus("4:" + controllers + ":/hidden/by/the/container\n") == 2);
}

struct numa_policy {
  int mode = -1;  ///< Stays so if the kernel will not say.
  std::array<unsigned long, 16> nodes{};
};

numa_policy policy_at(const void* address) {
  numa_policy found;
  syscall(SYS_get_mempolicy, &found.mode, found.nodes.data(), 8 * sizeof found.nodes, address,
          MPOL_F_ADDR);
  return found;
}

TEST_CASE("staging pages prefer the NUMA node that they are given", "[host system]") {
  const std::size_t size = GENERATE(4 * kib, 3 * mib);
  const gf::detail::mapping anywhere{size, gf::detail::any_numa_node};
  NEED(policy_at(anywhere.data()).mode != -1, "get_mempolicy");
  CHECK(policy_at(anywhere.data()).mode == MPOL_DEFAULT);
  const unsigned long node_zero = 1;
  NEED(syscall(SYS_mbind, anywhere.data(), size, MPOL_PREFERRED, &node_zero, 64UL, 0) == 0,
       "mbind to node 0");

  const gf::detail::mapping near{size, 0};
  for (const std::size_t offset : {std::size_t{0}, size - 1}) {
    CHECK(policy_at(near.data() + offset).mode == MPOL_PREFERRED);
    CHECK(policy_at(near.data() + offset).nodes[0] == node_zero);
  }
  for (const int absent_node : {1000, 100'000}) {
    const gf::detail::mapping unplaced{size, absent_node};
    CHECK(policy_at(unplaced.data()).mode == MPOL_DEFAULT);
  }
}

}  // namespace
}  // namespace gpuferry_test
