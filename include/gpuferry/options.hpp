#pragma once

/// \file
/// The options of a copy, and the enumerations that they and `route` use.

#include <gpuferry/version.hpp>

#include <iosfwd>

#include <gpuferry/detail/api/access.hpp>
#include <gpuferry/detail/base/float_format.hpp>

namespace GPUFERRY_NAMESPACE {

/// The way that a copy's bytes travel. `explain` reports it, and `copy_options::path` forces it.
///
/// Between two GPUs, the first rule that applies decides:
///
/// - The quickest path, if `calibrate` found it clearly quicker than the one that the rules below
///   give, at the nearest size that it measured.
/// - `peer`, if peer access works and the link is not too slow for this size (see `topology.hpp`).
/// - `relay`, if the copy is large or the link is slow, and a third GPU has verified NVLinks to
///   both.
/// - `host_staged` by the driver, which may block, for a small copy of `cudaMalloc` memory between
///   GPUs that are not capable of peer access or have too many peers.
/// - Otherwise `host_staged`, through the library's staging buffer.
///
/// Batches and strided copies follow the same rules, except that the driver never stages them.
///
/// Forcing a path that cannot be taken throws `invalid_argument`. That includes `host_staged` for
/// pageable memory while other streams hold all of `settings::pinned_budget`. `peer`, `uva` and
/// `host_staged` can all be forced between two buffers on one GPU.
enum class path {
  /// Lets the library choose. `explain` never reports it.
  automatic,
  /// One copy within a GPU, or from host to host.
  local,
  /// GPU to GPU over verified peer access, as by `cudaMemcpyPeerAsync`.
  peer,
  /// One driver copy, as by `cudaMemcpyAsync` with `cudaMemcpyDefault`.
  ///
  /// It is chosen for pinned or managed memory to or from a GPU, for the pageable copies that the
  /// driver takes, and for peer copies under graph capture. With peer access enabled, it uses the
  /// same hardware as `peer`. Forcing it between GPUs does not enable peer access; without that the
  /// driver stages the data through the host, and `explain` says so.
  uva,
  /// In chunks through a pinned staging buffer, which is filled and drained at the same time.
  ///
  /// It is chosen between GPUs without working peer access, for large or asynchronous pageable
  /// copies, and for narrow rows when no kernel may be used.
  host_staged,
  /// In chunks through a buffer on a third GPU that has a link to both; see `add_helper`.
  ///
  /// It is chosen only over NVLink. When forced, it may also use PCIe links.
  relay,
  /// Split over the direct link and every relay that adds bandwidth.
  ///
  /// Between pinned memory and a GPU, it also uses the host links of that GPU's neighbours. It
  /// takes bandwidth from other GPUs, so it is used only when forced. It counts each GPU's copy
  /// engines, and opens no route that would only wait for one. It does not know the bandwidth
  /// between CPU sockets, so neighbours on another socket may add little.
  multipath,
};

/// When a copy accesses ordinary (pageable) host memory, and when the call returns.
enum class pageable {
  /// The memory is accessed in stream order, at every size. The call returns when it has finished
  /// with the memory, and so after the stream's earlier work. In a loop of small uploads, each
  /// therefore waits for the last to arrive; use `snapshot` or a batch there.
  blocking,
  /// The memory is accessed in stream order, and the call returns at once.
  ///
  /// Leave the memory alone until the copy has completed, as with pinned memory. For a small copy
  /// on an idle stream, the calling thread may move the data itself, and may wait some microseconds
  /// for the GPU.
  async,
  /// A pageable source is read during the call, as by `cudaMemcpyAsync`, and may be changed on
  /// return.
  ///
  /// Use it to upload data that is ready now without waiting for a busy stream. Earlier work on the
  /// stream must not write the source, which may be read before that work, after it, or partly
  /// each.
  ///
  /// The call does wait for the stream once snapshots fill half of `settings::pinned_budget`, and
  /// may with `path::uva` forced. A download, a copy from host to host, and a batch that includes
  /// one block as with `blocking`. A graph reads the source at each launch.
  snapshot,
};

/// Whether a batch, a strided copy or an urgent copy may run one of the library's kernels.
///
/// The copy engine uses no SMs. A copy kernel uses as many as it needs to fill its link: one or two
/// on PCIe, and several times that for strided copies, narrow rows, small pieces, or small blocks
/// in few layers. A collective may run one such kernel for each route. Within one GPU a kernel may
/// use all the SMs, also when it reorders data in scratch memory. `route::sms` gives the number,
/// and `settings::max_sms` limits it.
///
/// The kernel is launched at high priority, so it starts as soon as an SM is free. Behind a long
/// kernel that holds every SM it has to wait, and `never` is then quicker. A kernel that is sized
/// for exactly all the SMs, as some of cuBLAS's are, slows down markedly while any is taken;
/// `cublasSetSmCountTarget` makes cuBLAS leave a few free.
enum class kernels {
  /// As `settings::kernels` says: by default, where the gain outweighs a possible wait for an SM.
  automatic,
  /// The library launches no kernel. The driver may still use its own for copies within one GPU.
  never,
  /// A batch or strided copy uses a kernel wherever one can do the job, even if it is slower.
  prefer,
};

/// How a copy shares a link with the copies of other streams.
///
/// A GPU has one copy engine for each direction of its host link. It finishes one stream's queued
/// copies before it turns to another's, whatever the streams' priorities, so a small copy can wait
/// for the whole of a large one. To avoid that, make the large copy `background` or the small one
/// `urgent`. The order within a stream never changes.
enum class priority {
  /// The copy goes in chunks, and other streams' copies pass between them, at a small cost in
  /// bandwidth. Its kernels have only the stream's priority, and the worker threads serve it last.
  background,
  /// The default.
  normal,
  /// The copy runs as a kernel of the highest priority, so it does not queue for the copy engine.
  ///
  /// It needs a free SM; call `load_kernels` at start-up. Pageable memory goes through a staging
  /// buffer at any size, and the worker threads serve it first. Where the copy cannot have a
  /// kernel, as with `kernels::never`, `explain` says so.
  urgent,
};

/// The CUDA priority of a `stream`, which decides whose kernels get the next free SM.
enum class stream_priority {
  normal,  ///< CUDA's default, which is its lowest.
  high,    ///< The highest that the device has.
};

/// What moves the pieces of a batch or the rows of a strided copy, as `explain` reports it.
///
/// The driver's batch call cannot be used in a graph capture, on the legacy default stream, on a
/// green context's stream, or before driver 12.8. A kernel then takes all but the large pieces.
///
/// Between GPUs without peer access, the pieces are packed, sent through a relay or the host as a
/// contiguous copy would be, and unpacked. Over a relay, kernels do the packing and unpacking.
enum class engine {
  /// The driver's own batch and 2D copies. They are chosen for few or large pieces.
  copy_engine,
  /// One of the library's copy kernels.
  ///
  /// It is chosen for any strided copy within a GPU, and for many small pieces or narrow rows in
  /// device, pinned or managed memory. It also takes layers of very many blocks, for which the
  /// driver would need milliseconds of CPU time.
  kernel,
  /// CPU threads pack or unpack a staging buffer, and a kernel may handle the GPU's side.
  ///
  /// They are chosen for pageable memory, for very many short runs written to pinned memory, for
  /// gathers and scatters of very many short rows in one pinned table with ids on the host, and for
  /// narrow rows when no kernel may be used.
  workers,
};

namespace detail {
struct endpoints;
struct request;
}  // namespace detail

/// Whether a contiguous copy between GPUs, or a message between machines, may be compressed on its
/// way.
///
/// It is used like an enumeration. It is a class so that only a file that names `lossless` compiles
/// the codec.
class compression {
 public:
  /// No compression, which is the default.
  static const compression none;
  /// Kernels on both sides compress floating-point data, where that makes the copy quicker.
  static const compression lossless;

  /// The same as `none`.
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
  /// Forces a path, unless it is `automatic`.
  gpuferry::path path = gpuferry::path::automatic;
  /// When pageable memory is accessed, and when the call returns.
  gpuferry::pageable pageable = gpuferry::pageable::blocking;
  /// Whether the copy may run one of the library's kernels.
  gpuferry::kernels kernels = gpuferry::kernels::automatic;
  /// How the copy shares its link with other streams' copies.
  gpuferry::priority priority = gpuferry::priority::normal;
  /// Whether the data may be compressed on its way.
  gpuferry::compression compression{};
};

/// The enumerator's name, such as `"host_staged"`.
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

/// The enumerator's name, such as `"copy_engine"`.
[[nodiscard]] constexpr const char* to_string(engine mover) noexcept {
  if (mover == engine::copy_engine) {
    return "copy_engine";
  }
  return mover == engine::kernel ? "kernel" : "workers";
}

/// Prints the engine's name.
template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, engine mover) {
  return out << to_string(mover);
}

/// Prints the path's name.
template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, path taken) {
  return out << to_string(taken);
}

}  // namespace GPUFERRY_NAMESPACE
