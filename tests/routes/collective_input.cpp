#include "exchange.hpp"

namespace gpuferry_test {
namespace {

/// Spoils the arguments of each collective in turn, which must throw and move nothing.
void check_each_refuses(const std::function<void(exchange&)>& spoil) {
  for (const collective which : every_collective) {
    CAPTURE(which);
    exchange group{which, {0, 1}};
    spoil(group);
    if (simulated()) sim()->reset_calls();
    const std::string name = printed(which);
    CHECK_ERROR(gf::invalid_argument, group.queue(), name.substr(0, name.find(' ')));
    if (simulated()) CHECK(sim()->calls("cuStreamWaitEvent") == 0);
    group.synchronize();
    group.check_holds(group.before);
  }
}

/// An argument that has an element for each GPU.
span_list& list_of(exchange& group) {
  return group.call.which == collective::gather ? group.srcs : group.dsts;
}

TEST_CASE("a collective refuses sizes and lengths that do not match", "[collective input]") {
  NEED_GPUS(2);
  check_each_refuses([](exchange& group) { list_of(group)[1] = list_of(group)[1].subspan(2); });
  check_each_refuses([](exchange& group) { group.srcs[0] = group.srcs[0].subspan(1); });
  check_each_refuses([](exchange& group) { list_of(group).pop_back(); });
  check_each_refuses([](exchange& group) { group.streams.pop_back(); });
  check_each_refuses([](exchange& group) { group.streams.clear(); });
}

TEST_CASE("a collective refuses a repeated GPU, or a stream of another", "[collective input]") {
  NEED_GPUS(2);
  check_each_refuses([](exchange& group) { std::swap(group.streams[0], group.streams[1]); });
  const gf::stream again{gf::device{0}};
  check_each_refuses([&](exchange& group) { group.streams[1] = again; });
  gf::device_buffer<byte> spare(mib, gf::device{0});
  check_each_refuses([&](exchange& group) {
    group.streams[1] = again;
    group.dsts[1] = spare.first(group.dsts[1].size());
    group.srcs[1] = spare.subspan(mib / 2, group.srcs[1].size());
  });
}

TEST_CASE("a collective refuses a source that overlaps a destination", "[collective input]") {
  NEED_GPUS(2);
  check_each_refuses([](exchange& group) {
    group.srcs[0] = {group.dsts[0].data() + 1, group.srcs[0].size()};
  });
}

TEST_CASE("a collective refuses host memory, and a root outside its GPUs", "[collective input]") {
  NEED_GPUS(2);
  bytes host(mib);
  check_each_refuses([&](exchange& group) { group.srcs[0] = {host.data(), group.srcs[0].size()}; });

  gf::device_buffer<byte> outside(3001, gf::device{1});
  for (const collective which : {collective::broadcast, collective::scatter, collective::gather}) {
    exchange group{which, {0}};
    (which == collective::gather ? group.dsts : group.srcs)[0] = outside;
    CHECK_ERROR(gf::invalid_argument, group.queue(), printed(which));
  }
}

TEST_CASE("all_to_all refuses counts that do not fit, or that wrap around", "[collective input]") {
  NEED_GPUS(2);
  exchange group{collective::counted_all_to_all, {0, 1}, {.part = 10}};
  using list = std::vector<std::size_t>;
  for (const list& counts : {list{}, list{10, 10, 10}, list{10, 10, 10, 10, 0}, list{11, 9, 10, 10},
                             list{11, 10, 9, 10}, list{21, SIZE_MAX, SIZE_MAX, 21}}) {
    CAPTURE(counts);
    group.call.counts = counts;
    CHECK_ERROR(gf::invalid_argument, group.queue(), "all_to_all");
  }
  group.synchronize();
  group.check_holds(group.before);
}

TEST_CASE("a collective refuses streams of which only some capture", "[collective input]") {
  NEED_GPUS(2);
  for (const std::size_t capturing : {0U, 1U}) {
    const exchange group{collective::all_gather, {0, 1}};
    const graph captured{group.streams[capturing],
                         [&] { CHECK_ERROR(gf::invalid_argument, group.queue(), "captur"); }};
    captured.run();
    group.synchronize();
    group.check_holds(group.before);
  }
}

}  // namespace
}  // namespace gpuferry_test
