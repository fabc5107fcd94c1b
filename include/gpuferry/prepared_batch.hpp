#pragma once

#include <utility>

#include <gpuferry/detail/arguments/request.hpp>
#include <gpuferry/detail/opaque.hpp>
#include <gpuferry/detail/storage.hpp>
#include <gpuferry/options.hpp>
#include <gpuferry/route.hpp>
#include <gpuferry/stream.hpp>

namespace gpuferry {

namespace detail {
class prepared_pieces;
void dispose(prepared_pieces* pieces) noexcept;
}  // namespace detail

/// A batch that has been checked, merged and laid out once, to be copied many times, from any
/// thread and in graphs. It may be destroyed with copies in flight. It does not keep its buffers
/// alive, and throws if one is gone; other memory must stay allocated, and pinned or not, as it
/// was.
class prepared_batch {
 public:
  /// An empty batch.
  prepared_batch() = default;

  /// Copies the batch as one operation on the stream, with the options that it was prepared with.
  friend void copy(const prepared_batch& prepared, stream_ref stream);
  friend route explain(const prepared_batch& prepared, stream_ref stream);

 private:
  friend detail::access;

  prepared_batch(detail::opaque_ptr<detail::prepared_pieces> pieces,
                 const copy_options& options) noexcept
      : pieces_{std::move(pieces)}, options_{options} {}

  void submit(const detail::request& call) const;

  detail::opaque_ptr<detail::prepared_pieces> pieces_;  ///< Null for an empty batch.
  copy_options options_;
  detail::storage move_marker_;  ///< Empty, but it knows when it has been moved from.
};

inline void copy(const prepared_batch& prepared, stream_ref stream) {
  const detail::stream_handle borrowed = detail::handle_of(stream);
  prepared.submit({&borrowed, prepared.options_});
}

inline route explain(const prepared_batch& prepared, stream_ref stream) {
  const detail::stream_handle borrowed = detail::handle_of(stream);
  return detail::explained(&borrowed, prepared.options_,
                           [&](const detail::request& call) { prepared.submit(call); });
}

}  // namespace gpuferry

#ifndef GPUFERRY_COMPILED
#include <gpuferry/detail/entry/prepared_batch.hpp>
#endif
