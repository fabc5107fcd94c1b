#pragma once

#include <gpuferry/version.hpp>

#include <iosfwd>

#include <gpuferry/detail/api/access.hpp>
#include <gpuferry/detail/base/float_format.hpp>

namespace GPUFERRY_NAMESPACE {

/// The path that a copy's bytes take.
enum class path {
  automatic,    ///< The best path that works. Never reported by `explain`.
  local,        ///< Within one GPU, or from host to host.
  peer,         ///< GPU to GPU over verified peer access, by CUDA's peer call.
  uva,          ///< One driver copy, which resolves the addresses itself.
  host_staged,  ///< In chunks through a pinned staging buffer, with both hops overlapped.
  relay,        ///< In chunks through a buffer on a GPU that has a link to both.
  multipath,    ///< Split over the direct link and relays at once. Only when forced.
};

/// When `copy` uses an operand in ordinary (pageable) host memory, and when it returns.
enum class pageable {
  blocking,  ///< In stream order. It returns once it has finished with that memory.
  async,     ///< In stream order. It returns early: leave the memory alone until the copy is over.
  /// A pageable source is read during the call, as by cudaMemcpyAsync, so earlier work on the
  /// stream must not write it. The call does not wait for that work while there is staging to
  /// spare. A download blocks, and a graph reads the source at each launch.
  snapshot,
};

/// Whether a batch, a strided copy or an urgent copy may run one of the library's kernels.
enum class kernels {
  automatic,  ///< As `settings::kernels` says; by default, where the gain outweighs a wait for SMs.
  never,      ///< Keeps the library off the SMs.
  prefer,     ///< Wherever a kernel can do the job.
};

/// How a copy shares a link with the copies of other streams. Order within a stream is unchanged.
enum class priority {
  background,  ///< Goes in chunks, and lets other copies use the copy engine between them.
  normal,
  urgent,  ///< Runs as a kernel, so it does not queue behind other copies, but needs a free SM.
};

/// The CUDA priority of a `stream`, which decides whose kernels get the next free SM.
enum class stream_priority {
  normal,  ///< CUDA's default, which is its lowest.
  high,    ///< The highest that the device has.
};

/// What moves a copy's pieces.
enum class engine {
  copy_engine,  ///< The driver's own copies.
  kernel,
  workers,  ///< The CPU packs, unpacks or copies the host's side.
};

namespace detail {
struct endpoints;
struct request;
}  // namespace detail

/// Whether a flat copy between GPUs, or a message between machines, may be compressed on its way.
/// It is no enumeration, so that only a file that names `lossless` compiles the codec.
class compression {
 public:
  static const compression none;
  /// Floating-point data is compressed where that gains, by kernels on both sides.
  static const compression lossless;

  constexpr compression() = default;

  [[nodiscard]] constexpr bool operator==(const compression& other) const noexcept {
    return (copy_ == nullptr) == (other.copy_ == nullptr);
  }

 private:
  friend detail::access;
  using flat_copy = void (*)(const detail::endpoints&, detail::float_format,
                             const detail::request&);

  constexpr explicit compression(flat_copy copy) noexcept : copy_{copy} {}
  [[nodiscard]] flat_copy contents() const noexcept { return copy_; }

  flat_copy copy_ = nullptr;
};

inline constexpr compression compression::none{};

/// The options of one copy. Members are only ever added at the end.
struct copy_options {
  gpuferry::path path = gpuferry::path::automatic;
  gpuferry::pageable pageable = gpuferry::pageable::blocking;
  gpuferry::kernels kernels = gpuferry::kernels::automatic;
  gpuferry::priority priority = gpuferry::priority::normal;
  gpuferry::compression compression{};
};

[[nodiscard]] constexpr const char* to_string(path taken) noexcept {
  switch (taken) {
    case path::automatic:
      return "automatic";
    case path::local:
      return "local";
    case path::peer:
      return "peer";
    case path::uva:
      return "uva";
    case path::host_staged:
      return "host_staged";
    case path::relay:
      return "relay";
    case path::multipath:
      return "multipath";
  }
  return "invalid";
}

[[nodiscard]] constexpr const char* to_string(engine mover) noexcept {
  if (mover == engine::copy_engine) {
    return "copy_engine";
  }
  return mover == engine::kernel ? "kernel" : "workers";
}

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, engine mover) {
  return out << to_string(mover);
}

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, path taken) {
  return out << to_string(taken);
}

}  // namespace GPUFERRY_NAMESPACE
