#pragma once

#include <optional>
#include <span>
#include <utility>

#include <gpuferry/batch.hpp>
#include <gpuferry/copy.hpp>
#include <gpuferry/detail/batch.hpp>
#include <gpuferry/detail/entry/linkage.hpp>
#include <gpuferry/detail/prepared_pieces.hpp>

namespace gpuferry::detail {

GPUFERRY_DETAIL_ENTRY void require_list_on_host(const void* list) try {
  require_usable_process();
  require_readable_by_host(list, "list of pieces or ids");
} catch (const error&) {
  rethrow_from("batch");
}

GPUFERRY_DETAIL_ENTRY void submit_pieces(const any_pieces& pieces, const request& call) {
  const related_pieces related{pieces};
  if (const std::optional<endpoints> flat = related.as_flat()) {
    return copy_flat(*flat, call);
  }
  submit_batch(related, call);
}

GPUFERRY_DETAIL_ENTRY void submit_pieces(std::span<const copy_pair> pairs, const request& call) {
  submit_batch(unrelated_pairs<copy_pair>{pairs}, call);
}

template <class Pieces>
[[nodiscard]] prepared_batch make_prepared(const Pieces& pieces, const copy_options& options) {
  opaque_ptr<prepared_pieces> prepared;
  with_batch(pieces, {nullptr, options},
             [&](batch& made, const resolved_stream*, process_state& state) {
               prepared = opaque_ptr{new prepared_pieces{std::move(made), options, state}};
             });
  return access::make<prepared_batch>(std::move(prepared), options);
}

GPUFERRY_DETAIL_ENTRY prepared_batch prepare_pieces(const any_pieces& pieces,
                                                    const copy_options& options) {
  return make_prepared(related_pieces{pieces}, options);
}

GPUFERRY_DETAIL_ENTRY prepared_batch prepare_pieces(std::span<const copy_pair> pairs,
                                                    const copy_options& options) {
  return make_prepared(unrelated_pairs<copy_pair>{pairs}, options);
}

}  // namespace gpuferry::detail
