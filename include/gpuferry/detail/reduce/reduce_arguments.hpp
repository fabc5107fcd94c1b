#pragma once

#include <gpuferry/detail/cuda/kernel_arguments.hpp>
#include <gpuferry/detail/reduce/number.hpp>

namespace gpuferry::detail::kernel {

/// For `gpuferry_combine`: `head` single numbers, then `words` of 16 bytes, then the other singles.
struct reduce_arguments {
  static constexpr u64 word_bytes = 16;

  u64 out;
  u64 a;
  u64 b;
  u64 head;
  u64 words;
  u64 singles;  ///< Before and after the words.
  reduce_type type;
  reduce_op how;

  /// There are words only if the three addresses reach a word's boundary together.
  [[nodiscard]] static constexpr reduce_arguments of(reduce_type type, reduce_op how, u64 out,
                                                     u64 a, u64 b, u64 count) {
    const u64 lanes = word_bytes / size_of(type);
    const u64 head = (0 - out) % word_bytes / size_of(type);
    const bool in_step = ((out ^ a) | (out ^ b)) % word_bytes == 0;
    const u64 words = in_step && count > head ? (count - head) / lanes : 0;
    return {out, a, b, head, words, count - words * lanes, type, how};
  }
};

}  // namespace gpuferry::detail::kernel
