#pragma once

// What each thread of the reducing kernel does. A thread writes only what it alone has read, so
// the result may replace an operand.

#include <gpuferry/detail/mpi/reduce_arithmetic.hpp>

#include "kernel_code.hpp"

namespace GPUFERRY_NAMESPACE::detail::kernel {

template <class Operation>
GPUFERRY_KERNEL_CODE u64 combine_lanes(Operation operation, u64 a, u64 b) {
  using bits = typename Operation::bits;
  u64 result = 0;
  for (u32 shift = 0; shift < 64; shift += 8 * sizeof(bits)) {
    result |= u64{operation(static_cast<bits>(a >> shift), static_cast<bits>(b >> shift))} << shift;
  }
  return result;
}

template <class Memory, class Operation>
GPUFERRY_KERNEL_CODE void combine_with(Memory& memory, const reduce_arguments& job,
                                       Operation operation, u64 thread, u64 threads) {
  using bits = typename Operation::bits;
  for (u64 nth = thread; nth < job.words; nth += threads) {
    const u64 at = job.head * sizeof(bits) + nth * sizeof(u128);
    const u128 a = memory.template load<u128>(job.a + at);
    const u128 b = memory.template load<u128>(job.b + at);
    memory.store(job.out + at,
                 u128{combine_lanes(operation, a[0], b[0]), combine_lanes(operation, a[1], b[1])});
  }
  for (u64 nth = thread; nth < job.singles; nth += threads) {
    const u64 at = nth * sizeof(bits) + (nth < job.head ? 0 : job.words * sizeof(u128));
    const bits a = memory.template load<bits>(job.a + at);
    const bits b = memory.template load<bits>(job.b + at);
    memory.store(job.out + at, operation(a, b));
  }
}

/// The job comes by value, or it would be read again after each access.
template <class Float16Format, class Memory>
GPUFERRY_KERNEL_CODE void combine(Memory& memory, const reduce_arguments job, u64 thread,
                                  u64 threads) {
  arithmetic::with_operation<Float16Format>(job.type, job.how, [&](auto operation) {
    combine_with(memory, job, operation, thread, threads);
  });
}

}  // namespace GPUFERRY_NAMESPACE::detail::kernel
