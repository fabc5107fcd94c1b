#include <string>

#include "support/all.hpp"

namespace gpuferry_test {
namespace {

std::string summary(const gf::settings& values) {
  const char* peer = values.peer == gf::peer_mode::off     ? "off"
                     : values.peer == gf::peer_mode::trust ? "trust"
                                                           : "verify";
  std::ostringstream out;
  out << "peer=" << peer << " threads=" << values.host_threads << " budget=" << values.pinned_budget
      << " cache=" << values.pinned_cache << " log=" << values.log_routes
      << " threshold=" << values.release_threshold
      << " kernels=" << static_cast<int>(values.kernels) << " sms=" << values.max_sms
      << " cpus=" << values.host_cpus.count() << ' ';
  return out.str();
}

TEST_CASE("settings are read from the environment as people type them", "[settings]") {
  if (scenario()) {
    CAPTURE(summary(gf::current_settings()));
    CHECK(mentions(summary(gf::current_settings()), *scenario() + ' '));
    return;
  }
  for (const auto& [variable, expected] : std::vector<std::pair<std::string, std::string>>{
           {"GPUFERRY_P2P=", "peer=verify threads=0 budget=536870912 cache=1073741824 log=0"},
           {"GPUFERRY_P2P=OFF", "peer=off"},
           {"GPUFERRY_P2P=0", "peer=off"},
           {"GPUFERRY_P2P=false", "peer=off"},
           {"GPUFERRY_P2P=Trust", "peer=trust"},
           {"GPUFERRY_P2P=on", "peer=verify"},
           {"GPUFERRY_HOST_THREADS=3", "threads=3"},
           {"GPUFERRY_PINNED_BUDGET=256M", "budget=268435456"},
           {"GPUFERRY_PINNED_BUDGET=256MiB", "budget=268435456"},
           {"GPUFERRY_PINNED_BUDGET=1.5G", "budget=1610612736"},
           {"GPUFERRY_PINNED_BUDGET=64k", "budget=65536"},
           {"GPUFERRY_PINNED_BUDGET=4096", "budget=4096"},
           {"GPUFERRY_PINNED_CACHE=8G", "cache=8589934592"},
           {"GPUFERRY_PINNED_CACHE=0", "cache=0"},
           {"GPUFERRY_RELEASE_THRESHOLD=0", "threshold=0"},
           {"GPUFERRY_RELEASE_THRESHOLD=2GB", "threshold=2147483648"},
           {"GPUFERRY_RELEASE_THRESHOLD=Unlimited", "threshold=18446744073709551615"},
           {"GPUFERRY_KERNELS=", "kernels=0 sms=0 cpus=0"},
           {"GPUFERRY_KERNELS=Never", "kernels=1"},
           {"GPUFERRY_KERNELS=off", "kernels=1"},
           {"GPUFERRY_KERNELS=prefer", "kernels=2"},
           {"GPUFERRY_KERNELS=automatic", "kernels=0"},
           {"GPUFERRY_KERNELS=1", "kernels=0"},
           {"GPUFERRY_MAX_SMS=4", "sms=4"},
           {"GPUFERRY_MAX_SMS=auto", "sms=0"},
           {"GPUFERRY_HOST_CPUS=0-1023", "cpus=1024"},
           {"GPUFERRY_HOST_CPUS=auto", "cpus=0"},
           {"GPUFERRY_LOG=1", "log=1"},
           {"GPUFERRY_LOG=TRUE", "log=1"},
           {"GPUFERRY_LOG=off", "log=0"}}) {
    CAPTURE(variable);
    check_passed(run_scenario(expected, {variable}));
  }
}

TEST_CASE("any other value is an error that names the variable", "[settings]") {
  if (scenario()) {
    CHECK_ERROR(gf::invalid_argument, gf::current_settings(), *scenario());
    CHECK_ERROR(gf::invalid_argument, gf::current_settings(), *scenario());  // It stays one.
    return;
  }
  for (const std::string variable :
       {"GPUFERRY_P2P=maybe", "GPUFERRY_HOST_THREADS=-1", "GPUFERRY_HOST_THREADS=2x",
        "GPUFERRY_HOST_THREADS=1.5", "GPUFERRY_PINNED_BUDGET=lots", "GPUFERRY_PINNED_BUDGET=-1G",
        "GPUFERRY_PINNED_BUDGET=5Q", "GPUFERRY_PINNED_BUDGET=nan",
        "GPUFERRY_PINNED_CACHE=99999999999999G", "GPUFERRY_LOG=loud", "GPUFERRY_SCRATCH_BUDGET=off",
        "GPUFERRY_RELEASE_THRESHOLD=off", "GPUFERRY_KERNELS=some", "GPUFERRY_MAX_SMS=-2",
        "GPUFERRY_MAX_SMS=10%", "GPUFERRY_HOST_CPUS=3-1", "GPUFERRY_HOST_CPUS=1023"}) {
    CAPTURE(variable);
    check_passed(run_scenario(variable.substr(0, variable.find('=')), {variable}));
  }
}

TEST_CASE("settings from code override the environment and take effect", "[settings]") {
  if (!scenario()) {
    const process_result result = run_scenario("logged", {"GPUFERRY_LOG=0"});
    check_passed(result);
    CAPTURE(result.errors);
    CHECK(mentions(result.errors, gpu_count() > 1 ? "host_staged" : "local"));
    return;
  }
  const gf::stream stream{gf::device{0}};
  const transfer attempt{{{kind::device, second_gpu()}, {kind::device}}, 5001};
  attempt.run(stream);

  gf::settings changed = gf::current_settings();
  changed.peer = gf::peer_mode::off;
  changed.host_threads = 2;
  changed.log_routes = true;
  gf::configure(changed);
  CHECK(summary(gf::current_settings()) == summary(changed));
  attempt.run(stream,
              gpu_count() > 1 ? traffic::through_host(0, 1, 5001) : traffic::over(0, 0, 5001));
}

}  // namespace
}  // namespace gpuferry_test
