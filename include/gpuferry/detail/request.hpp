#pragma once

#include <cstddef>
#include <optional>

#include <gpuferry/detail/stream_handle.hpp>
#include <gpuferry/detail/transfer.hpp>
#include <gpuferry/route.hpp>

namespace gpuferry::detail {

/// A call to copy or to explain. Both run the same code up to the last step.
struct request {
  const borrowed_stream* stream;  ///< Null only when explaining.
  copy_options options;
  route* explanation = nullptr;  ///< If set, it receives the route and nothing is queued.

  void carry_out(transfer& planned) const {
    if (explanation != nullptr) {
      *explanation = planned.explain();
    } else {
      planned.enqueue();
    }
  }
};

/// The route that `submit(request)` would take.
template <class Submit>
[[nodiscard]] route explained(const borrowed_stream* stream, const copy_options& options,
                              Submit submit) {
  route way{path::local, "There is nothing to copy.", {}};
  submit(request{stream, options, &way});
  return way;
}

/// Calls `work(stream, state)` with the request's stream entered, if it has one. An error gets the
/// operation's name from `name_failure()`, which rethrows.
template <class Work, class NameFailure>
void serve(const request& asked, Work work, NameFailure name_failure) {
  process_state& state = process();
  try {
    std::optional<entered_stream> entered;
    work(asked.stream != nullptr ? &*entered.emplace(*asked.stream) : nullptr, state);
  } catch (const error&) {
    name_failure();
  }
}

/// Remembers where an operation's operands are, once that is known, for its error messages.
struct places {
  std::optional<operand> dst;
  std::optional<operand> src;

  [[noreturn, gnu::cold, gnu::noinline]] void rethrow(const char* operation, std::size_t amount,
                                                      const char* unit) const {
    if (!src) {
      rethrow_from("%s of %zu %s", operation, amount, unit);
    }
    rethrow_from("%s of %zu %s from %s to %s", operation, amount, unit, place_of(*src).c_str(),
                 place_of(*dst).c_str());
  }
};

/// Flattened, because the driver evicts this code from the cache between any two copies.
[[gnu::noinline, gnu::flatten]] inline void copy_flat(const endpoints& both, const request& asked) {
  if (both.src.bytes == 0) {
    return;
  }
  places found;
  serve(
      asked,
      [&](const queue* stream, process_state& state) {
        const operand& dst = found.dst.emplace(describe(both.dst, "destination", stream, state));
        operand& src = found.src.emplace(describe(both.src, "source", stream, state));
        if (overlap(dst.data, dst.bytes, src.data, src.bytes)) {
          refuse("the source and the destination overlap; copy through a third buffer");
        }
        notice_pinned_parts(src, state);
        transfer planned{dst, src, stream, asked.options, state};
        asked.carry_out(planned);
      },
      [&] { found.rethrow("copy", both.src.bytes, "bytes"); });
}

}  // namespace gpuferry::detail
