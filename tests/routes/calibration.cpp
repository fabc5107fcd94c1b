#include "json.hpp"
#include "routed_copy.hpp"

namespace gpuferry_test {
namespace {

TEST_CASE("calibration measures the GPUs named, shows progress and is forgotten", "[calibration]") {
  NEED_GPUS(2);
  IN_FRESH_PROCESS();
  const gf::topology& table = gf::topology::get();
  CHECK(table.link(0, 1).measured_bandwidth == 0);
  std::vector<std::size_t> remaining;
  gf::calibrate({.devices = {gf::device{0}, gf::device{1}},
                 .largest_copy = 2 * mib,
                 .progress = [&](std::size_t done, std::size_t total) {
                   remaining.push_back(total - done);
                 }});
  REQUIRE(remaining.size() > 1);
  CHECK(std::is_sorted(remaining.rbegin(), remaining.rend()));
  CHECK(remaining.back() == 0);
  CHECK(current_context() == nullptr);
  for (int gpu = 2; gpu < gpu_count(); ++gpu) CHECK_FALSE(has_context(gpu));

  if (direct(0, 1)) {
    CHECK(table.link(0, 1).measured_bandwidth > 0);
    CHECK(table.link(1, 0).measured_bandwidth > 0);
    if (simulated()) CHECK(table.link(0, 1).measured_bandwidth < 250.0 * gib);
  }
  check_json(
      "{pair for pair in link if link[pair]['measured']} == {(0, 1), (1, 0)} and "
      "all(m['way'] and 0 < m['bytes'] <= 2 << 20 and m['seconds'] > 0 "
      "for m in link[0, 1]['measured'])");
  const gf::stream stream{gf::device{0}};
  for (const std::size_t size : {std::size_t{1}, 64 * kib, large}) {
    transfer{between(0, 1), size}.run(stream);
    transfer{between(1, 0, {}, kind::pool), size}.run(stream);
  }

  gf::topology::refresh();
  CHECK(table.link(0, 1).measured_bandwidth == 0);
  check_json("not any(l['measured'] for l in t['links'])");
}

TEST_CASE("calibration steers copies off a slow link, until a refresh", "[calibration]") {
  NEED_MACHINE("cube8");
  IN_FRESH_PROCESS();
  sim()->slow_link(0, 5, 1.0);
  const scoped_settings untimed{[](gf::settings& all) { all.peer = gf::peer_mode::trust; }};
  const gf::stream stream{gf::device{0}};
  const auto check_nominal = [&] {
    CHECK(check_routed(between(0, 5), large, stream).path == gf::path::peer);
    CHECK(helpers_of(check_routed(between(0, 2), large, stream)) == gpu_list{5});
  };
  add_helpers({1, 6});
  check_nominal();

  gf::calibrate(
      {.devices = {gf::device{0}, gf::device{1}, gf::device{2}, gf::device{5}, gf::device{6}},
       .largest_copy = 4 * mib});
  const double measured = gf::topology::get().link(0, 5).measured_bandwidth;
  CHECK(measured > 0.8 * gib);
  CHECK(measured < 1.05 * gib);
  CHECK(helpers_of(check_routed(between(0, 5), large, stream)) == gpu_list{6});
  CHECK(helpers_of(check_routed(between(0, 2), large, stream)) == gpu_list{1});
  CHECK(check_routed(between(5, 0), large, stream).path == gf::path::peer);
  CHECK(check_routed(between(0, 5, {.path = gf::path::peer}), large, stream).via.empty());

  gf::topology::refresh();
  check_nominal();
}

TEST_CASE("a helper added after calibration is still used", "[calibration]") {
  NEED_CUBE();
  IN_FRESH_PROCESS();
  gf::calibrate({.devices = {gf::device{0}, gf::device{2}}, .largest_copy = mib});
  gf::add_helper(gf::device{1});
  CHECK(helpers_of(check_routed(between(0, 2), large, gf::stream{gf::device{0}})) == gpu_list{1});
}

TEST_CASE("calibration prefers staging to a link that is slower", "[calibration]") {
  NEED_MACHINE("nvlink2");
  IN_FRESH_PROCESS();
  sim()->slow_link(0, 1, 0.5);
  gf::calibrate({.largest_copy = 4 * mib});
  const gf::stream stream{gf::device{0}};
  transfer{between(0, 1), large}.run(stream, traffic::through_host(0, 1, large));
  transfer{between(1, 0), large}.run(stream, traffic::over(1, 0, large));
}

TEST_CASE("calibration refuses an empty copy", "[calibration]") {
  CHECK_ERROR(gf::invalid_argument, gf::calibrate({.largest_copy = 0}), "calibrat");
}

}  // namespace
}  // namespace gpuferry_test
