#include <list>
#include <vector>

#include "support/all.hpp"

namespace gpuferry_test {
namespace {

/// Queues plain copies between regions and pinned memory, as the caller's own work on a stream.
class own_work {
 public:
  own_work() {
    for (int device = 0; device <= second_gpu(); ++device)
      helpers_.emplace_back(gf::device{device});
  }

  void copy(region& to, region& from, gf::stream_ref stream) {
    if (!to.where().on_gpu() && !from.where().on_gpu()) {
      host_copies_.push_back({&to, &from});
      const scoped_device current{stream.device().id()};
      must(cudaLaunchHostFunc(stream.get(), &host_copy::run, &host_copies_.back()));
      return;
    }
    // Plain CUDA wants a stream of the memory's own GPU.
    const int device = (to.where().on_gpu() ? to : from).where().device;
    const gf::stream& helper = helpers_[static_cast<std::size_t>(device)];
    const scoped_device current{device};
    helper.wait(stream);
    must(cudaMemcpyAsync(to.data(), from.data(), to.size(), cudaMemcpyDefault, helper.get()));
    stream.wait(helper);
  }

 private:
  struct host_copy {
    region* dst;
    region* src;

    static void run(void* self) {
      const auto& [dst, src] = *static_cast<host_copy*>(self);
      std::memcpy(dst->data(), src->data(), dst->size());
    }
  };

  std::vector<gf::stream> helpers_;
  std::list<host_copy> host_copies_;
};

/// Puts a copy between work that writes both its operands and work that reads and overwrites them.
void check_stream_order(const copy_case& what, std::size_t size, gf::stream_ref stream) {
  CAPTURE(what, size, stream.device().id());
  const bytes data = pattern(size, 1);
  const bytes blank(size);
  region fresh{{kind::pinned}, data};
  region junk{{kind::pinned}, pattern(size, 2)};
  region result{{kind::pinned}, blank};
  region src{what.src, blank};
  region dst{what.dst, blank};
  own_work work;
  copy_operands(dst.all(), src.all(), stream, what.options);  // First use may block.
  stream.synchronize();

  // As with CUDA, the default form may read a pageable source as soon as it is called.
  const bool read_at_call = what.src.what == kind::pageable && !what.returns_early();
  if (read_at_call) src.write(data);

  gate stalled{stream};
  if (!read_at_call) work.copy(src, fresh, stream);
  work.copy(dst, junk, stream);
  if (!what.returns_early()) stalled.open_soon();
  copy_operands(dst.all(), src.all(), stream, what.options);
  const bool read_first = size % 2 == 0;  // Whichever comes first has the best chance to race.
  if (read_first) work.copy(result, dst, stream);
  work.copy(src, junk, stream);
  if (!read_first) work.copy(result, dst, stream);
  stalled.open();
  stream.synchronize();
  CHECK_BYTES(result.read(), data);
}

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
