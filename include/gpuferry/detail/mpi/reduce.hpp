#pragma once

#include <algorithm>
#include <array>
#include <cfenv>
#include <cstddef>
#include <cstring>

#include <gpuferry/detail/cuda/kernels.hpp>
#include <gpuferry/detail/mpi/reduce_arithmetic.hpp>
#include <gpuferry/detail/mpi/reduce_ptx.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Rounds to nearest, keeps subnormals and traps on nothing for a scope, as a GPU does, whatever
/// the program has chosen: linking with -ffast-math is enough to flush subnormals.
class standard_arithmetic {
 public:
  standard_arithmetic() noexcept {
    std::fegetenv(&chosen_);
    std::fesetenv(FE_DFL_ENV);
  }
  standard_arithmetic(const standard_arithmetic&) = delete;
  standard_arithmetic& operator=(const standard_arithmetic&) = delete;
  ~standard_arithmetic() { std::fesetenv(&chosen_); }

 private:
  std::fenv_t chosen_{};
};

/// The operands are combined in blocks of this size. A loop of fixed length over local copies is
/// one that compilers vectorise at -O2.
inline constexpr std::size_t reduce_block_bytes = 16;

template <class Operation>
[[gnu::noinline]] void reduce_blocks(Operation operation, std::byte* out, const std::byte* a,
                                     const std::byte* b, std::size_t bytes) noexcept {
  using bits = typename Operation::bits;
  for (std::size_t at = 0; at < bytes; at += reduce_block_bytes) {
    std::array<bits, reduce_block_bytes / sizeof(bits)> left;
    std::array<bits, reduce_block_bytes / sizeof(bits)> right;
    std::memcpy(left.data(), a + at, reduce_block_bytes);
    std::memcpy(right.data(), b + at, reduce_block_bytes);
    for (std::size_t lane = 0; lane < reduce_block_bytes / sizeof(bits); ++lane) {
      left[lane] = operation(left[lane], right[lane]);
    }
    std::memcpy(out + at, left.data(), reduce_block_bytes);
  }
}

#if defined(__x86_64__)
/// Sums float16 with the processor's conversions, if it has them. Written as assembly, they need
/// no compiler flag and no header.
[[nodiscard]] inline bool sum_with_f16c(std::byte* out, const std::byte* a, const std::byte* b,
                                        std::size_t bytes) noexcept {
  if (!__builtin_cpu_supports("avx2")) {  // Every compiler can ask for it, and F16C came before.
    return false;
  }
  for (std::size_t at = 0; at < bytes; at += sizeof(double)) {
    double left = 0;  // Four numbers, in a type that lives in a vector register.
    double right = 0;
    std::memcpy(&left, a + at, sizeof left);
    std::memcpy(&right, b + at, sizeof right);
    asm("vcvtph2ps %0, %0\n\t"
        "vcvtph2ps %1, %1\n\t"
        "vaddps {%1, %0, %0|%0, %0, %1}\n\t"
        "vcmpunordps {%0, %0, %1|%1, %0, %0}\n\t"  // All ones for a NaN,
        "vandnps {%0, %1, %0|%0, %1, %0}\n\t"
        "vpsrld {$1, %1, %1|%1, %1, 1}\n\t"  // and without the sign, they replace it.
        "vorps {%1, %0, %0|%0, %0, %1}\n\t"
        "vcvtps2ph {$0, %0, %0|%0, %0, 0}"
        : "+x"(left), "+x"(right));
    std::memcpy(out + at, &left, sizeof left);
  }
  return true;
}
#endif

[[gnu::noinline]] inline void reduce_blocks(reduce_type type, reduce_op how, std::byte* out,
                                            const std::byte* a, const std::byte* b,
                                            std::size_t bytes) noexcept {
#if defined(__x86_64__)
  if (type == reduce_type::f16 && how == reduce_op::sum && sum_with_f16c(out, a, b, bytes)) {
    return;
  }
#endif
  arithmetic::with_operation<arithmetic::float16_format>(
      type, how, [&](auto operation) { reduce_blocks(operation, out, a, b, bytes); });
}

/// Combines `count` pairs of numbers. `out` may equal `a` or `b`, and must not overlap otherwise.
inline void reduce_on_host(reduce_type type, reduce_op how, std::byte* out, const std::byte* a,
                           const std::byte* b, std::size_t count) noexcept {
  const standard_arithmetic mode;
  const std::size_t rest = count * size_of(type) % reduce_block_bytes;
  const std::size_t whole = count * size_of(type) - rest;
  reduce_blocks(type, how, out, a, b, whole);
  if (rest != 0) {
    std::array<std::byte, reduce_block_bytes> left{};
    std::array<std::byte, reduce_block_bytes> right{};
    std::memcpy(left.data(), a + whole, rest);
    std::memcpy(right.data(), b + whole, rest);
    reduce_blocks(type, how, left.data(), left.data(), right.data(), reduce_block_bytes);
    std::memcpy(out + whole, left.data(), rest);
  }
}

/// The reducing kernel in one context.
class reduce_module : public kernel_loader {
 public:
  explicit reduce_module(const cuda_context& context) noexcept
      : kernel_loader{context, kernel::reduce_ptx, {&entry, 1}} {}

  void launch(const kernel::reduce_arguments& job, const resolved_stream& stream,
              const launch_limits& limits) const {
    launch_entry(0, &job, std::max(job.words, job.singles), stream, limits);
  }

 private:
  static constexpr kernel_entry entry{"gpuferry_combine"};
};

inline namespace shared_v1 {
/// Apart from the rest of the process's state, so that only programs that reduce carry the PTX.
[[gnu::visibility("default")]] inline module_table<reduce_module>& reduce_modules() {
  static auto* const modules = new module_table<reduce_module>;
  return *modules;
}
}  // namespace shared_v1

/// Whether the kernel can run in a context. The first call may wait for the GPU's queued work, and
/// its answer stands.
[[nodiscard]] inline bool load_reduce_kernel(const cuda_context& context) {
  return reduce_modules().of(context).load(false);
}

/// Queues what `reduce_on_host` does, on memory that the stream's GPU can reach, aligned to the
/// number. It is quickest if the three addresses are equal modulo 16.
inline void enqueue_reduce(reduce_type type, reduce_op how, std::byte* out, const std::byte* a,
                           const std::byte* b, std::size_t count, const resolved_stream& stream,
                           const launch_limits& limits = {}) {
  if (count == 0) {
    return;
  }
  reduce_module& code = reduce_modules().of(*stream.context);
  if (!code.load(false)) {
    throw_cuda(cudaErrorNoKernelImageForDevice, "loading the reducing kernel");
  }
  code.launch(
      kernel::reduce_arguments::of(type, how, address_of(out), address_of(a), address_of(b), count),
      stream, limits);
}

}  // namespace GPUFERRY_NAMESPACE::detail
