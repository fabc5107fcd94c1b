#pragma once

// Surrounding a copy with the caller's own work, to show that it keeps its place in the stream.

#include <list>
#include <map>

#include "support/gate.hpp"
#include "support/transfer.hpp"

namespace gpuferry_test {

/// Queues plain copies between regions and pinned memory, as the caller's own work on a stream.
class own_work {
 public:
  void copy(region& to, region& from, gf::stream_ref stream) {
    if (!to.where().on_gpu() && !from.where().on_gpu()) {
      host_copies_.push_back({&to, &from});
      const scoped_device current{stream.device().id()};
      must(cudaLaunchHostFunc(stream.get(), &host_copy::run, &host_copies_.back()));
      return;
    }
    // Plain CUDA wants a stream of the memory's own GPU.
    const int device = (to.where().on_gpu() ? to : from).where().device;
    const gf::stream& helper = helpers_.try_emplace(device, gf::device{device}).first->second;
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

  std::map<int, gf::stream> helpers_;
  std::list<host_copy> host_copies_;
};

/// Puts a copy between work that writes both its operands and work that reads and overwrites them.
inline void check_stream_order(const copy_case& what, std::size_t size, gf::stream_ref stream) {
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

  gate stalled{stream};
  work.copy(src, fresh, stream);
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

}  // namespace gpuferry_test
