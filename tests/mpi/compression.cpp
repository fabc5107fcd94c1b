// Messages between machines that may be compressed.

#include <fstream>

#include "compression/values.hpp"
#include "mpi/ranks.hpp"

namespace gpuferry_test {
namespace {

constexpr std::size_t long_message = 2 * mib + 333;

/// Each rank is on a machine of its own.
communicator far_apart() {
  const pretence machines{{.ranks_on_a_machine = 1}};
  return communicator{world(), without_ipc.options};
}

/// From rank 0 to rank 1. Says whether it was compressed.
template <class T>
bool pass_values(const communicator& ranks, const bytes& contents,
                 kind destination = kind::device) {
  const gf::stream stream{own_gpu()};
  const gpu_values<T> values{rank() == 0 ? contents : bytes(contents.size()),
                             here(rank() == 0 ? kind::device : destination), 1};
  const std::span<T> all{values.span().data(), values.span().size()};
  const gf::mpi::status done =
      rank() == 0 ? ranks.isend(all, 1, 0, stream, lossless).wait() : ranks.recv(all, 0, 0, stream);
  values.check(contents);
  CHECK(done.count == all.size());
  return done.compressed;
}

TEST_CASE("a message between machines is compressed if its receiver can decompress it",
          "[transport]") {
  const communicator ranks = far_apart();
  if (rank() > 1) return;
  for_each_float_type([&]<class T>(T) { CHECK(pass_values<T>(ranks, mixture<T>(long_message))); });
  CHECK(pass_values<bf16>(ranks, noise<bf16>(long_message), kind::pool));
  CHECK_FALSE(pass_values<bf16>(ranks, weights<bf16>(long_message), kind::pinned));
  CHECK_FALSE(pass_values<bf16>(ranks, weights<bf16>(tile)));
  CHECK_FALSE(pass_values<int>(ranks, noise<int>(long_message)));
  for (const int lacking : {0, 1}) {
    CAPTURE(lacking);
    {
      const scoped_budget budget{rank() == lacking ? 0 : 64 * mib};
      CHECK(pass_values<bf16>(ranks, mixture<bf16>(long_message)) == (lacking == 1));
    }
    const scoped_settings off{[&](gf::settings& chosen) {
      if (rank() == lacking) chosen.kernels = gf::kernels::never;
    }};
    CHECK_FALSE(pass_values<bf16>(ranks, weights<bf16>(long_message)));
  }
}

TEST_CASE("explain says whether a message would be compressed", "[transport]") {
  const gf::stream stream{own_gpu()};
  const gf::device_buffer<float> values(long_message, own_gpu());
  const communicator far = far_apart();
  CHECK(far.explain(values, next_rank(), lossless).compressed);
  CHECK_FALSE(far.explain(values, next_rank()).compressed);
  CHECK(mentions(far.explain(values.first(9), next_rank(), lossless).reason, "so small"));
  CHECK(mentions(far.explain(values, rank(), lossless).reason, "share a machine"));
  CHECK_ERROR(gf::invalid_argument,
              far.send(values, next_rank(), 0, stream, {.path = gf::path::peer}), "path::peer");
}

TEST_CASE("a strided message is compressed too", "[transport]") {
  const communicator ranks = far_apart();
  const gf::stream stream{own_gpu()};
  constexpr std::size_t rows = 1024;
  constexpr std::size_t width = 1000;
  const bytes contents = weights<float>(rows * width);
  const gpu_values<float> src{contents, here(kind::device)};
  const gpu_values<float> dst{bytes(contents.size()), here(kind::device)};
  gf::device_buffer<float> pitched(rows * 1024, own_gpu());
  const auto view = gf::pitched(pitched, {.width = width, .height = rows, .pitch_bytes = 4096});
  gf::copy(view, gf::pitched(src.span(), {.width = width, .height = rows}), stream);
  CHECK(ranks
            .sendrecv(dst.span(), view, {.to = next_rank(), .from = previous_rank()}, stream,
                      lossless)
            .compressed);
  dst.check(contents);
}

/// What this host's end of the cable between the two hosts has received.
std::size_t received_on_wire() {
  std::ifstream devices{"/proc/self/net/dev"};
  std::size_t count = 0;
  for (std::string word; devices >> word;) {
    if (word == "wire:") devices >> count;
  }
  return count;
}

TEST_CASE("compressed weights put under three quarters of the bytes on the wire", "[hosts]") {
  const communicator ranks{world()};
  NEED(!on_any_rank(received_on_wire() == 0), "two hosts");
  const bytes contents = weights<bf16>(8 * mib);
  const std::size_t before = received_on_wire();
  barrier();
  CHECK(pass_values<bf16>(ranks, contents));
  if (rank() == 1) CHECK(ratio(received_on_wire() - before, contents.size()) < 0.75);
}

}  // namespace
}  // namespace gpuferry_test
