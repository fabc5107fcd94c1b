#pragma once

// Queuing a copy for Python: without the GIL, in order with the frameworks' streams, and with its
// operands kept alive.

#include <nanobind/nanobind.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <exception>
#include <list>
#include <thread>
#include <utility>
#include <vector>

#include <gpuferry/gpuferry.hpp>

namespace gpuferry_python {

namespace nb = nanobind;
namespace gf = gpuferry;

/// A handle, and the GPU that it belongs to if it is a default stream; -1 for the current one.
using stream_name = std::pair<std::uintptr_t, int>;

inline gf::stream_ref stream_of(const stream_name& name) {
  const auto [handle, device] = name;
  auto* const given = reinterpret_cast<cudaStream_t>(handle);
  if (device < 0 ||
      (given != nullptr && given != cudaStreamLegacy && given != cudaStreamPerThread)) {
    return gf::stream_ref{given};
  }
  gf::detail::stream_handle bound = gf::detail::handle_of(gf::default_stream(gf::device{device}));
  bound.handle = given == cudaStreamPerThread ? given : bound.handle;
  return gf::detail::access::make<gf::stream_ref>(bound);
}

/// The legacy default stream never is, and cannot be asked while a blocking stream is.
inline bool is_capturing(const stream_name& name) {
  return name.first > 1 && gf::detail::is_stream_capturing(gf::detail::handle_of(stream_of(name)));
}

template <class Work>
void without_gil(Work work) {
  std::exception_ptr failure;
  PyThreadState* const state = PyEval_SaveThread();
  try {
    work();
  } catch (const std::exception&) {
    failure = std::current_exception();
  }
  try {
    PyEval_RestoreThread(state);
  } catch (...) {
    // An interpreter that is exiting unwinds its daemon threads here, which their callers would not
    // survive.
    while (true) {
      pause();
    }
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
}

/// Python objects that queued copies still use. The GIL guards it.
class kept_operands {
 public:
  /// Never destroyed: the library finishes its copies after the interpreter has ended.
  static kept_operands& all() {
    static auto* const kept = new kept_operands;
    return *kept;
  }

  void add(const stream_name& stream, gf::event done, nb::object operands) {
    entries_.push_back({stream, std::move(done), std::move(operands)});
  }

  /// Returns whether any are left.
  bool release_finished() {
    std::list<entry> finished;  // Dropping an object may run any code, so that comes last.
    std::vector<stream_name> busy;
    for (auto next = entries_.begin(); next != entries_.end();) {
      const auto current = next++;
      if (std::find(busy.begin(), busy.end(), current->stream) != busy.end()) {
        continue;
      }
      if (is_over(current->done)) {
        finished.splice(finished.end(), entries_, current);
      } else {
        busy.push_back(current->stream);
      }
    }
    finished.clear();
    return !entries_.empty();
  }

 private:
  struct entry {
    stream_name stream;
    gf::event done;
    nb::object operands;
  };

  /// After a failure the library has let go of the memory, and the stream's next call reports it.
  static bool is_over(const gf::event& done) {
    try {
      return done.ready();
    } catch (const gf::error&) {
      return true;
    }
  }

  std::list<entry> entries_;
};

/// Waits for the work now on the stream, and lets Python handle signals meanwhile.
inline void wait_interruptibly(gf::stream_ref stream) {
  using namespace std::chrono_literals;
  using clock = std::chrono::steady_clock;
  const gf::event done = stream.record();
  const clock::time_point start = clock::now();
  for (bool ready = false; !ready;) {
    without_gil([&] {
      const clock::time_point round = clock::now();
      while (!(ready = done.ready()) && clock::now() - round < 20ms) {
        round - start < 200ms ? std::this_thread::yield() : std::this_thread::sleep_for(200us);
      }
      if (ready) {
        gf::detail::report_block_ids(gf::detail::handle_of(stream));
      }
    });
    if (!ready && PyErr_CheckSignals() != 0) {
      throw nb::python_error{};
    }
  }
}

/// The package's `Order` tuple.
struct order {
  stream_name stream;
  std::vector<stream_name> before;  ///< Streams that the copy waits for,
  std::vector<stream_name> after;   ///< and that wait for it.
  bool wait;
  nb::object keep;  ///< None if the streams' order alone keeps the operands alive.
};

/// A longer copy is waited for in a way that Ctrl-C can end.
inline constexpr std::size_t longest_uninterrupted = std::size_t{64} << 20;

/// A contiguous copy whose operands need not be kept: within one GPU on its framework's stream, or
/// else short and on an idle stream, and then waited for. Does nothing if it returns false.
inline bool copy_at_once(std::uintptr_t dst, std::uintptr_t src, std::size_t bytes,
                         std::uintptr_t stream_handle, int device, bool within_gpu) {
  const gf::stream_ref stream = stream_of({stream_handle, device});
  const gf::detail::stream_handle handle = gf::detail::handle_of(stream);
  bool copies = false;
  without_gil([&] {
    copies = within_gpu || (bytes <= longest_uninterrupted &&
                            !gf::detail::is_stream_capturing(handle) && stream.ready());
    if (copies) {
      gf::detail::copy_flat(
          {{reinterpret_cast<std::byte*>(dst), bytes}, {reinterpret_cast<std::byte*>(src), bytes}},
          {&handle, {}});
    }
    if (copies && !within_gpu) {
      stream.synchronize();
    }
  });
  return copies;
}

/// Returns whether the stream is capturing then: waiting for one that is joins its capture.
inline bool wait_for_streams_before(const order& how, gf::stream_ref stream) {
  const gf::detail::stream_handle handle = gf::detail::handle_of(stream);
  const bool captured = gf::detail::is_stream_capturing(handle);
  for (const stream_name& other : how.before) {
    if (!captured || is_capturing(other)) {
      stream.wait(stream_of(other));
    }
  }
  return captured || (!how.before.empty() && gf::detail::is_stream_capturing(handle));
}

/// A graph cannot make the call wait, so there the streams before it wait in its place.
inline void make_later_streams_wait(const order& how, gf::stream_ref stream, bool captured) {
  const bool stands_in_for_wait = captured && how.wait;
  for (const stream_name& other : stands_in_for_wait ? how.before : how.after) {
    if (!captured || is_capturing(other)) {
      stream_of(other).wait(stream);
    }
  }
}

/// Runs `submit(request)`, which copies about so many bytes. Returns whether a graph captured it.
template <class Submit>
bool submit_in_order(const order& how, gf::copy_options options, std::size_t bytes, Submit submit) {
  const gf::stream_ref stream = stream_of(how.stream);
  const gf::detail::stream_handle handle = gf::detail::handle_of(stream);
  const bool keeps = !how.keep.is_none();
  bool captured = false;
  bool in_flight = false;
  const auto keep = [&] {
    if (in_flight && keeps) {
      kept_operands::all().add(how.stream, stream.record(), how.keep);
    }
  };
  try {
    without_gil([&] {
      captured = wait_for_streams_before(how, stream);
      in_flight = !captured && (!how.wait || bytes > longest_uninterrupted || !stream.ready());
      options.pageable = in_flight ? gf::pageable::async : gf::pageable::blocking;
      submit(gf::detail::request{&handle, options});
      if (!in_flight && !captured) {
        stream.synchronize();
      }
      make_later_streams_wait(how, stream, captured);
    });
  } catch (const gf::invalid_argument&) {
    throw;
  } catch (const std::exception&) {
    in_flight = !captured;  // Part of it may be queued.
    const std::exception_ptr cause = std::current_exception();
    try {
      keep();
    } catch (const gf::error&) {
      std::rethrow_exception(cause);
    }
    throw;
  }
  keep();
  if (in_flight && how.wait) {
    wait_interruptibly(stream);
  }
  return captured;
}

}  // namespace gpuferry_python
