#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <mutex>

#include <gpuferry/detail/mpi/protocol.hpp>

namespace GPUFERRY_NAMESPACE::detail::mpi_impl {

/// Finds out, for each size of message from one rank, whether a CUDA-aware MPI moves it sooner than
/// the library does. With the same memory, one MPI is ten times quicker and another hundreds of
/// times slower, and neither says which. So the first few messages go each way, and the receiver
/// times them.
class transport_trials {
 public:
  /// For the next message of this size.
  [[nodiscard]] preference choose(std::size_t bytes) {
    const std::lock_guard lock{mutex_};
    size_class& own = classes_[size_class_of(bytes)];
    if (own.verdict != preference::undecided || own.library.count < trials ||
        own.given_to_mpi == trials) {
      return own.verdict;
    }
    ++own.given_to_mpi;
    return preference::try_mpi;
  }

  [[nodiscard]] preference verdict(std::size_t bytes) {
    const std::lock_guard lock{mutex_};
    return classes_[size_class_of(bytes)].verdict;
  }

  void record(std::size_t bytes, bool by_mpi, double seconds) {
    const std::lock_guard lock{mutex_};
    const std::size_t index = size_class_of(bytes);
    size_class& own = classes_[index];
    samples& taken = by_mpi ? own.mpi : own.library;
    const double per_byte = seconds / static_cast<double>(bytes);
    taken.quickest = taken.count++ == 0 ? per_byte : std::min(taken.quickest, per_byte);
    if (own.verdict != preference::undecided) {
      return;
    }
    // An MPI's first message pays for its set-up, so it takes two to rule it out.
    if (own.mpi.count >= 2 && own.mpi.quickest > hopeless * own.library.quickest) {
      const std::size_t last = bytes >= limits::mapped_from ? classes_.size() - 1 : index;
      for (std::size_t each = index; each <= last; ++each) {
        if (classes_[each].verdict == preference::undecided) {
          classes_[each].verdict = preference::library;
        }
      }
    } else if (own.mpi.count == trials) {
      own.verdict =
          own.mpi.quickest < margin * own.library.quickest ? preference::mpi : preference::library;
    }
  }

 private:
  static constexpr int trials = 3;
  static constexpr double margin = 0.9;
  /// An MPI that is this much slower with a large message is not tried with larger ones.
  static constexpr double hopeless = 3;

  struct samples {
    int count = 0;
    double quickest = 0;  ///< In seconds for each byte.
  };

  struct size_class {
    samples library;
    samples mpi;
    int given_to_mpi = 0;
    preference verdict = preference::undecided;
  };

  std::mutex mutex_;
  std::array<size_class, size_classes> classes_;
};

}  // namespace GPUFERRY_NAMESPACE::detail::mpi_impl
