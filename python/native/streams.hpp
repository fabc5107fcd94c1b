#pragma once

// CUDA's streams and contexts, as the frameworks name them. Call all of this without the GIL,
// unless it says otherwise.

#include <atomic>
#include <chrono>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <thread>
#include <utility>
#include <vector>

#include <gpuferry/detail/cuda/pointer.hpp>
#include <gpuferry/detail/cuda/streams.hpp>

#include "array.hpp"

namespace gpuferry_python {

/// cudaStreamLegacy, which is also the number that DLPack and the CUDA array interface give it.
inline constexpr std::uintptr_t legacy_stream = 1;

struct stream_name {
  std::uintptr_t handle = legacy_stream;
  int device = -1;  ///< Whose default stream it is; -1 for the current GPU's.

  [[nodiscard]] bool is_default() const noexcept { return handle <= 2; }

  friend bool operator==(const stream_name& a, const stream_name& b) noexcept {
    return a.handle == b.handle && (a.device == b.device || !a.is_default());
  }
};

inline gf::stream_ref stream_of(const stream_name& name) {
  auto* const given = reinterpret_cast<cudaStream_t>(name.handle);
  if (name.device < 0 || !name.is_default()) {
    return gf::stream_ref{given};
  }
  gf::detail::stream_handle bound =
      gf::detail::handle_of(gf::default_stream(gf::device{name.device}));
  bound.handle = given;
  return gf::detail::access::make<gf::stream_ref>(bound);
}

/// The legacy default stream never is, and cannot be asked while a blocking stream is.
inline bool is_capturing(const stream_name& name) {
  return name.handle != legacy_stream &&
         gf::detail::is_stream_capturing(gf::detail::handle_of(stream_of(name)));
}

/// A graph cannot wait for work outside it. A stream that waits for a capturing one joins its
/// capture.
inline void make_wait(const stream_name& later, const stream_name& earlier) {
  if (later != earlier && (!is_capturing(later) || is_capturing(earlier))) {
    stream_of(later).wait(stream_of(earlier));
  }
}

/// The GPU of the thread's context, or `otherwise` if it has none.
inline int current_device(int otherwise) {
  static_cast<void>(gf::device_count());
  int device = 0;
  return gf::detail::driver().context_device.succeeds(&device) ? device : otherwise;
}

/// The GPUs on which anything in the process has made a context.
inline std::vector<int> devices_in_use() {
  std::vector<int> found;
  const int current = current_device(host);
  for (int device = 0; device < gf::device_count(); ++device) {
    if (device == current || gf::detail::context_table::is_in_use(device)) {
      found.push_back(device);
    }
  }
  return found;
}

/// Whether this process has used a GPU through the package, and still can. It calls nothing.
inline bool has_started_cuda() {
  return gf::detail::loaded_driver.load() != nullptr && gf::detail::may_clean_up();
}

inline void find_pinned(std::span<array> arrays) {
  static_cast<void>(gf::device_count());
  for (array& each : arrays) {
    if (each.device == host && !std::exchange(each.is_looked_up, true)) {
      each.pinned = gf::detail::is_known_to_cuda(each.data);
    }
  }
}

/// Unlike a `gf::stream`, the first of these does not wait for the GPU.
inline gf::detail::owned_stream make_stream_on(int device) {
  return gf::detail::make_stream(
      *gf::detail::handle_of(gf::default_stream(gf::device{device})).context);
}

/// A stream on this GPU that is never destroyed. PyTorch records an event on each stream that has
/// used a tensor when it frees that, which may be after the stream's owner has destroyed it.
inline stream_name lasting_stream(int device) {
  static std::mutex mutex;
  static auto& streams = *new std::map<int, CUstream>;
  const std::lock_guard lock{mutex};
  CUstream& stream = streams[device];
  if (stream == nullptr) {
    stream = make_stream_on(device).release();
  }
  return {reinterpret_cast<std::uintptr_t>(stream), device};
}

/// A stream of the package's own. Make and destroy it with the GIL.
class side_stream {
 public:
  explicit side_stream(int device) : device_{device} {
    without_gil([&] { stream_ = make_stream_on(device); });
  }

  side_stream(const side_stream&) = delete;
  side_stream& operator=(const side_stream&) = delete;

  ~side_stream() {
    without_gil([&] { stream_ = {}; });
  }

  [[nodiscard]] std::pair<std::uintptr_t, int> name() const {
    return {reinterpret_cast<std::uintptr_t>(stream_.get()), device_};
  }

 private:
  gf::detail::owned_stream stream_;
  int device_;
};

/// Asks `is_over()` without the GIL until it is, and lets Python handle signals meanwhile. Call it
/// with the GIL.
template <class IsOver>
void poll_interruptibly(IsOver is_over) {
  using namespace std::chrono_literals;
  using clock = std::chrono::steady_clock;
  const clock::time_point start = clock::now();
  for (bool over = false; !over;) {
    without_gil([&] {
      const clock::time_point round = clock::now();
      while (!(over = is_over()) && clock::now() - round < 20ms) {
        round - start < 200ms ? std::this_thread::yield() : std::this_thread::sleep_for(200us);
      }
    });
    if (!over && PyErr_CheckSignals() != 0) {
      throw nb::python_error{};
    }
  }
}

/// Polls for the work now on a stream. A bad id on the GPU is raised once that work is over.
inline void wait_interruptibly(const stream_name& name) {
  std::optional<gf::event> done;
  try {
    poll_interruptibly([&] {
      const gf::stream_ref stream = stream_of(name);
      if (!done && !gf::detail::is_stream_idle(gf::detail::handle_of(stream))) {
        done = stream.record();
      }
      if (done && !done->ready()) {
        return false;
      }
      done.reset();
      gf::detail::report_block_ids(gf::detail::handle_of(stream));
      return true;
    });
  } catch (const std::exception&) {
    without_gil([&] { done.reset(); });
    throw;
  }
}

}  // namespace gpuferry_python
