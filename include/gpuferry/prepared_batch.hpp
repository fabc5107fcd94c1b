#pragma once

#include <gpuferry/version.hpp>

#include <utility>

#include <gpuferry/detail/api/basic_buffer.hpp>
#include <gpuferry/options.hpp>
#include <gpuferry/route.hpp>
#include <gpuferry/stream.hpp>

namespace GPUFERRY_NAMESPACE {

/// A batch that has been checked, merged and laid out once, to be copied many times, from any
/// thread and in graphs. It may be destroyed with copies in flight. It does not keep its buffers
/// alive, and throws if one is gone; other memory must stay allocated, and pinned or not, as it
/// was.
class prepared_batch {
 public:
  /// An empty batch.
  prepared_batch() = default;

  /// Copies the batch as one operation on the stream, with the options that it was prepared with.
  /// @throws invalid_argument if the batch has been moved from, or its memory freed or unpinned.
  /// @throws cuda_error if CUDA reports a failure.
  friend void copy(const prepared_batch& prepared, stream_ref stream);
  /// The route that `copy(prepared, stream)` would take. Throws as that does.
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

inline void copy(const prepared_batch& prepared, stream_ref stream) {
  const detail::stream_handle handle = detail::handle_of(stream);
  prepared.submit({&handle, prepared.options_});
}

inline route explain(const prepared_batch& prepared, stream_ref stream) {
  const detail::stream_handle handle = detail::handle_of(stream);
  return detail::explained(&handle, prepared.options_,
                           [&](const detail::request& call) { prepared.submit(call); });
}

}  // namespace GPUFERRY_NAMESPACE
