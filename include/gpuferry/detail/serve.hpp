#pragma once

#include <cstddef>
#include <optional>

#include <gpuferry/detail/arguments/request.hpp>
#include <gpuferry/detail/stream_handle.hpp>
#include <gpuferry/detail/transfer.hpp>

namespace gpuferry::detail {

/// Calls `work(stream, state)` with the request's stream entered, if it has one. An error gets the
/// operation's name from `name_failure()`, which rethrows.
template <class Work, class NameFailure>
void serve(const request& call, Work work, NameFailure name_failure) {
  process_state& state = process();
  try {
    std::optional<stream_scope> entered;
    work(call.stream != nullptr ? &*entered.emplace(*call.stream) : nullptr, state);
  } catch (const error&) {
    name_failure();
  }
}

/// The last step of a request.
inline void carry_out(const request& call, transfer& planned) {
  if (call.explanation != nullptr) {
    *call.explanation = planned.explain();
  } else {
    planned.enqueue();
  }
}

/// Remembers where an operation's operands are, once that is known, for its error messages.
struct operand_locations {
  std::optional<operand> dst;
  std::optional<operand> src;

  [[noreturn, gnu::cold, gnu::noinline]] void rethrow(const char* operation, std::size_t amount,
                                                      const char* unit) const {
    if (!src) {
      rethrow_from("%s of %zu %s", operation, amount, unit);
    }
    rethrow_from("%s of %zu %s from %s to %s", operation, amount, unit, location_of(*src).c_str(),
                 location_of(*dst).c_str());
  }
};

}  // namespace gpuferry::detail
