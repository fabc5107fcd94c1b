#include <csignal>
#include <optional>

#include "support/all.hpp"
#include "support/callback.hpp"

namespace gpuferry_test {
namespace {

/// One of everything that has a destructor.
struct one_of_each {
  gf::stream stream{gf::device{0}};
  gf::device_buffer<byte> plain{4 * kib, gf::device{0}};
  gf::device_buffer<byte> pooled{4 * kib, stream};
  gf::pinned_host_buffer<byte> pinned{4 * kib};
  std::vector<byte, gf::pinned_allocator<byte>> container = decltype(container)(4 * kib);
  gf::event event = stream.record();
  gf::prepared_batch batch = gf::prepare_batch(plain, pinned, {{0, 0, 8}, {64, 32, 8}});

  void use_on(gf::stream_ref user) {
    gf::copy(plain, pinned, user);
    gf::copy(pooled, plain, user);
    gf::copy(container, pooled, user);
    copy(batch, user);
  }
};

TEST_CASE("what is destroyed in a host callback is given back", "[callbacks]") {
  const gf::stream stream{gf::device{0}};
  const bool raw = GENERATE(false, true);
  const gf::stream_ref user = raw ? gf::stream_ref{stream.get()} : gf::stream_ref{stream};
  const auto round = [&] {
    one_of_each objects;
    objects.use_on(user);
    destroy_in_callback(stream, std::move(objects));
    stream.synchronize();
    gf::trim();
  };
  round();
  const std::size_t waiting = gf::held_memory().awaiting_release;
  const auto before = simulated() ? sim()->live() : gpuferry_sim::resources{};
  constexpr std::size_t rounds = 8;
  for (std::size_t done = 0; done < rounds; ++done) round();
  CHECK(gf::held_memory().awaiting_release <= waiting);
  if (!simulated()) return;
  const gpuferry_sim::resources after = sim()->live();
  CHECK(after.device_bytes <= before.device_bytes);
  CHECK(after.pinned_bytes <= before.pinned_bytes);
  CHECK(after.streams <= before.streams);
  CHECK(after.events < before.events + rounds / 2);  // A stream that lives on may keep a few.
}

TEST_CASE("a stream destroyed in a host callback goes with no further call", "[callbacks]") {
  NEED_SIMULATOR();
  const gf::stream stream{gf::device{0}};
  const std::size_t streams = sim()->live().streams;
  destroy_in_callback(stream, gf::stream{gf::device{0}});
  must(cudaStreamSynchronize(stream.get()));
  CHECK(eventually([&] { return sim()->live().streams == streams; }));
}

TEST_CASE("callbacks destroy buffers while another thread copies and frees", "[callbacks]") {
  const gf::stream stream{gf::device{0}};
  const bytes data = pattern(4 * kib, 1);
  const gf::stream_ref user =
      GENERATE(true, false) ? gf::stream_ref{stream.get()} : gf::stream_ref{stream};
  const bool frees = GENERATE(true, false);
  gf::device_buffer<byte> kept(data.size(), gf::device{0});
  gf::device_buffer<byte> spare(data.size(), gf::device{0});
  gf::copy(spare, data, stream);
  for (int round = 0; round < (simulated() ? 20 : 1000); ++round) {
    gf::device_buffer<byte> passing(data.size(), gf::device{0});
    gf::copy(passing, spare, user);
    gf::copy(kept, passing, user);
    destroy_in_callback(stream, std::move(passing));
    for (int more = 0; more < 4; ++more) gf::copy(spare, kept, user);
    if (frees && round % 8 == 7) {
      void* other = nullptr;
      must(cudaMalloc(&other, 4 * mib));
      must(cudaFree(other));
    }
  }
  stream.synchronize();
  gf::trim();
  CHECK_BYTES(read_device(kept.data(), data.size(), 0), data);
}

TEST_CASE("a registration that ends in a host callback stops the program with a sentence",
          "[callbacks]") {
  if (!scenario()) {
    const process_result result = run_scenario("in a callback");
    CHECK(result.status == 128 + SIGABRT);
    CHECK(mentions(result.errors, "host_registration was destroyed in a host callback"));
    return;
  }
  const gf::stream stream{gf::device{0}};
  bytes host(large);
  destroy_in_callback(stream, gf::host_registration{host});
  must(cudaStreamSynchronize(stream.get()));
}

}  // namespace
}  // namespace gpuferry_test
