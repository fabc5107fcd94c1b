#pragma once

/// \file
/// Batches that are checked once and copied many times.

#include <gpuferry/version.hpp>

#include <utility>

#include <gpuferry/detail/api/basic_buffer.hpp>
#include <gpuferry/options.hpp>
#include <gpuferry/route.hpp>
#include <gpuferry/stream.hpp>

namespace GPUFERRY_NAMESPACE {

/// A batch that `prepare_batch` or `prepare_blocks` has checked, merged and laid out.
///
/// It can be copied any number of times, from any thread and in graphs, and may be destroyed with
/// copies in flight.
///
/// It does not keep its buffers alive, and copying it throws if one has been destroyed. Any other
/// memory in it must stay allocated, and must not be pinned or unpinned after the batch is
/// prepared.
class prepared_batch {
 public:
  /// An empty batch.
  prepared_batch() = default;

  friend void copy(const prepared_batch& prepared, stream_ref stream);
  friend route explain(const prepared_batch& prepared, stream_ref stream);

 private:
  friend detail::access;

  prepared_batch(detail::opaque_ptr<detail::prepared_pieces> pieces,
                 const copy_options& options) noexcept
      : pieces_{std::move(pieces)}, options_{options} {}

  struct parts {
    const detail::prepared_pieces* pieces;
    copy_options options;
  };

  [[nodiscard]] parts contents() const {
    static_cast<void>(move_marker_.alloc());
    return {pieces_.get(), options_};
  }

  void submit(const detail::request& call) const {
    if (const detail::prepared_pieces* pieces = contents().pieces) {
      detail::copy_pieces(*pieces, call);
    }
  }

  detail::opaque_ptr<detail::prepared_pieces> pieces_;  ///< Null for an empty batch.
  copy_options options_;
  detail::storage move_marker_;  ///< Empty, but it knows when it has been moved from.
};

/// Copies the batch in stream order, with the options that it was prepared with.
///
/// **Throws** `invalid_argument` if the batch has been moved from or its memory has been freed or
/// unpinned, and `cuda_error` if CUDA reports a failure.
inline void copy(const prepared_batch& prepared, stream_ref stream) {
  const detail::stream_handle handle = detail::handle_of(stream);
  prepared.submit({&handle, prepared.options_});
}

/// Returns the route that `copy(prepared, stream)` would take, and throws as that does.
inline route explain(const prepared_batch& prepared, stream_ref stream) {
  const detail::stream_handle handle = detail::handle_of(stream);
  return detail::explained(&handle, prepared.options_,
                           [&](const detail::request& call) { prepared.submit(call); });
}

}  // namespace GPUFERRY_NAMESPACE
