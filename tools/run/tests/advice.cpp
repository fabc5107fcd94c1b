// What the profile advises for given figures.
#include <sstream>

#include "../launcher/profile.hpp"
#include "support/catch.hpp"

namespace gpuferry_run {
namespace {

constexpr std::uint64_t ms = 1'000'000;

std::string code_for(const totals& sums) { return advice_for(sums).code; }

TEST_CASE("the advice is what saves most, or what takes no change and saves half as much",
          "[run]") {
  CHECK(code_for({.time = 100 * ms, .saved_by_run = 50 * ms, .saved_by_pinning = 90 * ms}) ==
        "run");
  CHECK(code_for({.time = 100 * ms, .saved_by_run = 10 * ms, .saved_by_pinning = 90 * ms}) ==
        "pin");
  CHECK(code_for({.time = 100 * ms, .saved_by_batch = 80 * ms, .saved_by_pinning = 20 * ms}) ==
        "batch");
  CHECK(code_for({.time = 100 * ms, .saved_by_run = 5 * ms}) == "none");
  CHECK(code_for({.time = ms / 2, .saved_by_batch = ms / 3}) == "none");
}

TEST_CASE("a site's name is cut down to its function", "[run]") {
  const auto [function, shown] = GENERATE(table<std::string, std::string>(
      {{"std::vector<int, std::allocator<int> > get<int>(int)", "get"},
       {"main::{lambda(int)#1}::operator()(int) const", "main::{lambda#1}::operator()"},
       {"app::(anonymous namespace)::load[abi:cxx11]() [clone .isra.0]", "app::load"},
       {"(anonymous namespace)::load()", "load"},
       {"0x12<0x345", "0x12<0x345"}}));
  CHECK(text_of(call_site{function, "", 0, "app"}) == shown + " (app)");
  CHECK(text_of(call_site{"<lambda>", "a.py", 1, ""}) == "<lambda> (a.py:1)");
}

TEST_CASE("the table adds up processes, and has the costliest site first", "[run]") {
  const call_kind up{operation::copy, memory::device, memory::pageable};
  const site_profile cheap{
      {"step()", "/src/a.cu", 3, "app"}, up, {.calls = 9, .bytes = 72, .time = ms}};
  const site_profile costly{{"load(int)", "", 0, "/bin/app"},
                            up,
                            {1, 1'000'000'000, 200 * ms, 0, 1'000'000'000, 200 * ms, 0, 170 * ms}};
  std::ostringstream out;
  write_table(out, {.processes = {{1, "app", {cheap, costly}, {}, 0}, {2, "app", {costly}, {}, 0}},
                    .seconds = 1});
  CHECK(out.str() == R"(
gpuferry-run: 11 calls took 401 ms of a run of 1 s, added up over 2 processes.

    Time   Saving     Calls    Bytes       Rate  Memory              Call site
  400 ms   340 ms         2     2 GB     5 GB/s  pageable to device  load (app)
                  Run it under gpuferry-run.
    1 ms        -         9     72 B          -  pageable to device  step (a.cu:3)
                  There is nothing to gain.

gpuferry-run would save about 340 ms.
)");
}

}  // namespace
}  // namespace gpuferry_run
