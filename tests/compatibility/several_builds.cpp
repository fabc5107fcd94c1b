#include <dlfcn.h>
#include <filesystem>
#include <string>

#include "plugin.hpp"
#include "support/all.hpp"

namespace gpuferry_test {
namespace {

std::filesystem::path library_of(const std::string& build) {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path() /
         ("libgpuferry_build_" + build + (simulated() ? "_sim.so" : "_gpu.so"));
}

build_calls open_build(const std::string& build) {
  void* const library = dlopen(library_of(build).c_str(), RTLD_NOW | RTLD_GLOBAL);
  if (library == nullptr) FAIL(dlerror());
  void* const found = dlsym(library, "gpuferry_build_calls");
  REQUIRE(found != nullptr);
  return *reinterpret_cast<const build_calls* (*)()>(found)();
}

/// Has both builds copy in turn, and says whether a setting made in one shows in the other.
bool work_and_share_state(const std::string& first, const std::string& second) {
  const build_calls a = open_build(first);
  const build_calls b = open_build(second);
  REQUIRE(a.round_trip != b.round_trip);
  std::uint64_t seed = 0;
  for (const build_calls* build : {&a, &b, &a, &b}) {
    const bytes data = pattern(4 * mib + 1, ++seed);
    bytes result(data.size());
    build->round_trip(result.data(), data.data(), data.size());
    CHECK_BYTES(result, data);
    CHECK_ERROR(gf::invalid_argument, build->copy_unequal_sizes(), "equal sizes");
  }
  a.set_cache_setting(12345);
  CHECK(a.cache_setting() == 12345);
  return b.cache_setting() == 12345;
}

TEST_CASE("equal builds in one process share their state", "[builds]") {
  IN_FRESH_PROCESS();
  CHECK(work_and_share_state("current", "same_again"));
}

TEST_CASE("a build with the old libstdc++ ABI works when it is loaded first", "[builds]") {
  IN_FRESH_PROCESS();
  CHECK_FALSE(work_and_share_state("old_abi", "current"));
}

TEST_CASE("a build with the old libstdc++ ABI works when it is loaded second", "[builds]") {
  IN_FRESH_PROCESS();
  CHECK_FALSE(work_and_share_state("current", "old_abi"));
}

TEST_CASE("two versions each work, with their own state", "[builds]") {
  IN_FRESH_PROCESS();
  CHECK_FALSE(work_and_share_state("current", "next_version"));
}

TEST_CASE("builds that differ in version and in ABI each work", "[builds]") {
  IN_FRESH_PROCESS();
  CHECK_FALSE(work_and_share_state("next_version", "old_abi"));
}

}  // namespace
}  // namespace gpuferry_test
