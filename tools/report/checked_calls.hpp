#pragma once

// The calls that the self-test makes.

#include "test_bed.hpp"

namespace machine_report {

// From one end to another. These throw `gpuferry::invalid_argument` for a path that the two lack.
[[nodiscard]] checked_call flat_call(test_bed& bed, int from, int to, std::size_t size,
                                     gpuferry::path way);
[[nodiscard]] checked_call compressed_call(test_bed& bed, int from, int to, gpuferry::path way);
[[nodiscard]] checked_call captured_call(test_bed& bed, int from, int to);
[[nodiscard]] checked_call batch_call(test_bed& bed, int from, int to);
[[nodiscard]] checked_call blocks_call(test_bed& bed, int from, int to);
[[nodiscard]] checked_call rows_call(test_bed& bed, int from, int to, std::size_t width);
[[nodiscard]] checked_call transpose_call(test_bed& bed, int from, int to);

// Among all the GPUs.
[[nodiscard]] checked_call broadcast_call(test_bed& bed, int root);
[[nodiscard]] checked_call scatter_call(test_bed& bed, int root);
[[nodiscard]] checked_call gather_call(test_bed& bed, int root);
[[nodiscard]] checked_call all_gather_call(test_bed& bed);
[[nodiscard]] checked_call all_to_all_call(test_bed& bed);
/// Each GPU sends a column to the next and a row to the one before. There are `height` rows of 256
/// bytes.
[[nodiscard]] checked_call exchange_call(test_bed& bed, std::size_t height,
                                         bool repeats_gpus = false);

}  // namespace machine_report
