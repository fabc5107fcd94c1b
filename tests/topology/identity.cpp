// Telling which GPU is which, and where it is.

#include <sys/syscall.h>
#include <unistd.h>

#include <gpuferry/detail/process.hpp>

#include "sim/core/identity.hpp"
#include "support/all.hpp"

namespace gpuferry_test {
namespace {

using gpuferry_sim::uuid_text;

std::string links_between(const std::vector<int>& gpus) {
  std::string text;
  for (const int from : gpus) {
    for (const int to : gpus) {
      if (from != to) text += std::to_string(gf::topology::get().link(from, to).links);
    }
  }
  return text;
}

TEST_CASE("links follow the GPUs when CUDA_VISIBLE_DEVICES reorders them", "[identity]") {
  NEED_MACHINE("cube8");
  if (scenario()) {
    CHECK(links_between({0, 1, 2}) == *scenario());
    return transfer{{{kind::device, 2}, {kind::device, 0}}, 5001}.run(gf::stream{gf::device{1}});
  }
  const std::string expected = links_between({5, 0, 3});
  REQUIRE(expected != links_between({0, 1, 2}));
  const std::string by_uuid = uuid_text(5) + ',' + uuid_text(0).substr(0, 12) + ',' + uuid_text(3);
  for (const std::string& visible : {std::string{"5,0,3"}, by_uuid}) {
    check_passed(run_scenario(expected, {"CUDA_VISIBLE_DEVICES=" + visible}));
  }
}

TEST_CASE("two devices with one bus id stay two devices", "[identity]") {
  NEED_MACHINE("no_p2p");
  IN_FRESH_PROCESS();
  const scoped_behaviour instances{behaviour::shared_bus_id, true};
  sim()->fail_nvml(true);  // Only then are bus ids read.
  CHECK(gf::topology::get().device_count() == 2);
  CHECK_FALSE(gf::topology::get().link(0, 1).capable);
  CHECK(gf::topology::get().gpu(0).uuid != gf::topology::get().gpu(1).uuid);
  CHECK(sim()->calls("cuDeviceGetPCIBusId") > 0);
  transfer{{{kind::device, 1}, {kind::device, 0}}, 5001}.run(gf::stream{gf::device{0}},
                                                             traffic::through_host(0, 1, 5001));
}

TEST_CASE("a GPU's staging buffers and pinned buffers prefer its NUMA node", "[identity]") {
  NEED_SIMULATOR();
  NEED(CUDA_VERSION >= 12020, "a toolkit that can ask for the node");
  IN_FRESH_PROCESS();
  const scoped_behaviour sockets{behaviour::two_numa_nodes, true};
  auto& state = gf::detail::process();
  CHECK(gf::topology::get().gpu(second_gpu()).numa_node == second_gpu());

  // Only node 0 is sure to exist on the machine that runs this.
  gf::detail::workspace work{state.staging, nullptr};
  const auto* const staging = work.staging(mib, state.contexts.primary(0));
  constexpr int by_address = 2;
  constexpr int preferred = 1;
  int policy = 0;
  std::array<unsigned long, 16> nodes{};
  NEED(syscall(SYS_get_mempolicy, &policy, nodes.data(), nodes.size() * 64, staging->data(),
               by_address) == 0,
       "a kernel that reports NUMA policies");
  CHECK(policy == preferred);
  CHECK(nodes[0] == 1);

  const auto policy_of = [&](const gf::pinned_host_buffer<byte>& pinned) {
    syscall(SYS_get_mempolicy, &policy, nodes.data(), nodes.size() * 64, pinned.data(), by_address);
    return policy;
  };
  CHECK(policy_of(gf::pinned_host_buffer<byte>(mib)) != preferred);
  INFO("the cache must not hand that one out for a GPU");
  CHECK(policy_of(gf::pinned_host_buffer<byte>(mib, gf::device{0})) == preferred);
}

}  // namespace
}  // namespace gpuferry_test
