#include <vector>

#include "support/all.hpp"
#include "support/stream_order.hpp"

namespace gpuferry_test {
namespace {

TEST_CASE("a copy is one operation on a stream of any device", "[order]") {
  const scoped_budget budget{512 * kib};
  for (int device = 0; device < std::min(gpu_count(), 3); ++device) {
    const gf::stream stream{gf::device{device}};
    for (const copy_case& what : every_path()) {
      check_stream_order(what, 1001, stream);
      check_stream_order(what, 600 * kib, stream);
    }
  }
}

TEST_CASE("a large copy is one operation on its stream", "[order]") {
  const gf::stream stream{gf::device{0}};
  for (const copy_case& what : every_path()) {
    if (what.has(kind::pageable) || what.options.path == gf::path::host_staged) {
      check_stream_order(what, large, stream);
    }
  }
}

TEST_CASE("a copy is one operation on the legacy stream of any device", "[order]") {
  for (const copy_case& what : every_path()) {
    check_stream_order(what, 1001, gf::default_stream(gf::device{second_gpu()}));
  }
}

TEST_CASE("staged copies queued back to back do not share chunks", "[order]") {
  const scoped_budget budget{256 * kib};
  const gf::stream stream{gf::device{0}};
  const gf::copy_options staged{.path = gf::path::host_staged, .pageable = gf::pageable::async};
  const place a{kind::device, 0};
  const place b{kind::device, second_gpu()};
  const place host{kind::pageable};
  std::list<transfer> transfers;
  for (const auto& [dst, src] : {std::pair{a, b},
                                 {a, b},
                                 {b, a},
                                 {a, host},
                                 {b, host},
                                 {host, a},
                                 {host, b},
                                 {b, host},
                                 {a, b},
                                 {host, a},
                                 {a, b}}) {
    transfers.emplace_back(copy_case{dst, src, staged}, 300 * kib + transfers.size());
  }
  for (const transfer& each : transfers) each.copy(stream);
  stream.synchronize();
  for (const transfer& each : transfers) each.check_arrived();
}

}  // namespace
}  // namespace gpuferry_test
