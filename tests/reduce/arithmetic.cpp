// The arithmetic of all_reduce: the host against plain C++ and CUDA's conversions, and the kernel
// against the host.

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cfenv>
#include <gpuferry/detail/mpi/reduce.hpp>
#include <gpuferry/detail/mpi/reduce_arithmetic.hpp>
#include <gpuferry/detail/process.hpp>

#include "reduce/reference.hpp"
#include "support/all.hpp"

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace gpuferry_test {
namespace {

using gf::detail::has_reduce_type;
using gf::detail::reduce_type;
using gf::detail::reduce_type_of;

static_assert(reduce_type_of<signed char> == reduce_type::i8 &&
              reduce_type_of<char8_t> == reduce_type::u8);
static_assert(reduce_type_of<short> == reduce_type::i16 &&
              reduce_type_of<const unsigned> == reduce_type::u32);
static_assert(reduce_type_of<long> == reduce_type::i64 &&
              reduce_type_of<unsigned long long> == reduce_type::u64);
static_assert(reduce_type_of<__half> == reduce_type::f16 &&
              reduce_type_of<__nv_bfloat16> == reduce_type::bf16);
static_assert(reduce_type_of<const float> == reduce_type::f32 &&
              reduce_type_of<double> == reduce_type::f64);
static_assert(!has_reduce_type<bool> && !has_reduce_type<const bool> &&
              !has_reduce_type<long double>);
static_assert(!has_reduce_type<std::byte> && !has_reduce_type<__half2> && !has_reduce_type<int*>);

std::byte* raw(bytes& data) { return reinterpret_cast<std::byte*>(data.data()); }

bytes on_host(reduce_type type, reduce_op how, bytes a, bytes b) {
  gf::detail::reduce_on_host(type, how, raw(a), raw(a), raw(b), a.size() / size_of(type));
  return a;
}

/// The kernel on a stream of its own.
class kernel_runner {
 public:
  kernel_runner() { REQUIRE(gf::detail::load_reduce_kernel(*line_.context)); }

  void resolved_stream(reduce_type type, reduce_op how, byte* out, byte* a, byte* b,
                       std::size_t count) const {
    gf::detail::enqueue_reduce(type, how, reinterpret_cast<std::byte*>(out),
                               reinterpret_cast<std::byte*>(a), reinterpret_cast<std::byte*>(b),
                               count, line_);
  }

  [[nodiscard]] bytes run(reduce_type type, reduce_op how, const bytes& a, const bytes& b) const {
    const region left{{kind::device}, a};
    const region right{{kind::device}, b};
    resolved_stream(type, how, left.data(), left.data(), right.data(), a.size() / size_of(type));
    synchronize();
    return left.read();
  }

  void synchronize() const { stream_.synchronize(); }

 private:
  gf::stream stream_{gf::device{0}};
  gf::detail::resolved_stream line_{stream_.get(), &gf::detail::process().contexts.primary(0)};
};

/// Every pair of the type's edge values, then random bits.
std::array<bytes, 2> awkward_pairs(const number_type& type) {
  const std::size_t size = size_of(type.name);
  const bytes edges = type.edges();
  std::array<bytes, 2> pairs;
  for (const byte* a = edges.data(); a != edges.data() + edges.size(); a += size) {
    for (std::size_t nth = 0; nth < edges.size() / size; ++nth) {
      pairs[0].insert(pairs[0].end(), a, a + size);
    }
    pairs[1].insert(pairs[1].end(), edges.begin(), edges.end());
  }
  for (std::size_t side = 0; side < 2; ++side) {
    const bytes noise = pattern(4001 * size, side);
    pairs[side].insert(pairs[side].end(), noise.begin(), noise.end());
  }
  return pairs;
}

TEST_CASE("the host and the kernel combine every type as plain C++ does, in either order") {
  const kernel_runner kernel;
  for (const number_type& type : number_types) {
    const auto [a, b] = awkward_pairs(type);
    for (const reduce_op how : combiners) {
      INFO(to_string(type.name) << ' ' << to_string(how));
      const bytes expected = type.combined(how, a, b);
      CHECK_BYTES(on_host(type.name, how, a, b), expected);
      CHECK_BYTES(on_host(type.name, how, b, a), expected);
      CHECK_BYTES(kernel.run(type.name, how, a, b), expected);
      CHECK_BYTES(kernel.run(type.name, how, b, a), expected);
    }
  }
}

TEST_CASE("every float16 and bfloat16 combines as CUDA's conversions say") {
  const kernel_runner kernel;
  const auto every_value = [](auto changed) {
    bytes values(2 << 16);
    for (unsigned bits = 0; bits < 1 << 16; ++bits) {
      const auto value = static_cast<std::uint16_t>(changed(bits));
      std::memcpy(&values[2 * bits], &value, 2);
    }
    return values;
  };
  const bytes a = every_value([](unsigned bits) { return bits; });
  std::vector<bytes> partners{a, pattern(a.size(), 1)};
  // Near cancellation, carries, and the exponents that make ties in each format.
  for (const unsigned step : {1U, 0x8001U, 0x0080U, 0x0400U, 0x8480U, 0x2C00U, 0xB000U}) {
    partners.push_back(every_value([&](unsigned bits) { return bits + step; }));
  }
  for (const unsigned fixed : {0x0001U, 0x83FFU, 0x3C00U, 0x7BFFU, 0x7F7FU}) {
    partners.push_back(every_value([&](unsigned) { return fixed; }));
  }
  for (const reduce_type name : {reduce_type::f16, reduce_type::bf16}) {
    for (const bytes& b : partners) {
      for (const reduce_op how : combiners) {
        if (how != reduce_op::sum && &b > &partners[3]) continue;
        INFO(to_string(name) << ' ' << to_string(how) << ", partner " << &b - partners.data());
        const bytes expected = type_of(name).combined(how, a, b);
        CHECK_BYTES(on_host(name, how, a, b), expected);
        CHECK_BYTES(kernel.run(name, how, a, b), expected);
      }
    }
  }
}

TEST_CASE("combining handles every misalignment and tail, in place too, and writes nothing else") {
  // Each case has three slots in one block: the result and the two operands.
  constexpr std::size_t slot = 96;
  struct offsets {
    std::size_t out, a, b, count;
  };
  const kernel_runner kernel;
  for (const number_type& type : number_types) {
    const std::size_t size = size_of(type.name);
    const std::size_t lanes = 16 / size;
    std::vector<offsets> cases;
    for (std::size_t skew = 0; skew < 16; skew += size) {
      for (const std::size_t count : {std::size_t{0}, std::size_t{1}, lanes - 1, lanes,
                                      2 * lanes - skew / size, 3 * lanes + 1}) {
        const std::size_t at = cases.size() * 3 * slot + skew;
        const std::array<offsets, 6> forms{{{0, slot, 2 * slot, count},
                                            {slot, slot, 2 * slot, count},
                                            {2 * slot, slot, 2 * slot, count},
                                            {size, slot, 2 * slot, count},
                                            {0, slot + size, 2 * slot, count},
                                            {0, slot, 2 * slot + size, count}}};
        for (std::size_t nth = 0; nth < forms.size(); ++nth) {
          const std::size_t base = at + nth * 3 * slot;
          cases.push_back({base + forms[nth].out, base + forms[nth].a, base + forms[nth].b, count});
        }
      }
    }
    for (const reduce_op how : combiners) {
      INFO(to_string(type.name) << ' ' << to_string(how));
      bytes expected = pattern(cases.size() * 3 * slot, 3);
      bytes host = expected;
      const region gpu{{kind::device}, expected};
      for (const auto& [out, a, b, count] : cases) {
        type.combine(how, &expected[out], &expected[a], &expected[b], count);
        gf::detail::reduce_on_host(type.name, how, raw(host) + out, raw(host) + a, raw(host) + b,
                                   count);
        kernel.resolved_stream(type.name, how, gpu.data() + out, gpu.data() + a, gpu.data() + b,
                               count);
      }
      kernel.synchronize();
      CHECK_BYTES(host, expected);
      CHECK_BYTES(gpu.read(), expected);
    }
  }
}

TEST_CASE("the kernel's threads loop over more numbers than there are threads") {
  constexpr std::size_t count = 4 * mib + 1000;
  const kernel_runner kernel;
  const bytes data = pattern(count + 1, 4);
  const region in{{kind::device}, data};
  const region out{{kind::device}, bytes(count)};
  kernel.resolved_stream(reduce_type::u8, reduce_op::sum, out.data(), in.data(), in.data() + 1,
                         count);
  kernel.synchronize();
  CHECK_BYTES(out.read(), on_host(reduce_type::u8, reduce_op::sum, {data.begin(), data.end() - 1},
                                  {data.begin() + 1, data.end()}));
}

TEST_CASE("the kernel's arguments count past 32 bits") {
  constexpr auto job = gf::detail::kernel::reduce_arguments::of(
      reduce_type::f16, reduce_op::sum, 0x1002, 0x2002, 0x3002, (8ULL << 32) + 10);
  CHECK(job.head == 7);
  CHECK(job.words == 1ULL << 32);
  CHECK(job.singles == 10);
}

TEST_CASE("sums on the host ignore the thread's floating-point modes, and leave them") {
  for (const reduce_type name :
       {reduce_type::f16, reduce_type::bf16, reduce_type::f32, reduce_type::f64}) {
    INFO(to_string(name));
    const auto [a, b] = awkward_pairs(type_of(name));
    const bytes expected = type_of(name).combined(reduce_op::sum, a, b);
    std::fesetround(FE_UPWARD);
#if defined(__x86_64__)
    _mm_setcsr(_mm_getcsr() | 0x8040);  // Flushes subnormal operands and results.
#endif
    const bytes sums = on_host(name, reduce_op::sum, a, b);
    const int rounding = std::fegetround();
    std::fesetenv(FE_DFL_ENV);
    CHECK(rounding == FE_UPWARD);
    CHECK_BYTES(sums, expected);
  }
}

TEST_CASE("a reducing kernel that cannot be loaded says so once, and is not launched") {
  NEED_SIMULATOR();
  NEED_GPUS(2);
  const gf::stream stream{gf::device{1}};
  const gf::detail::resolved_stream line{stream.get(), &gf::detail::process().contexts.primary(1)};
  sim()->fail({.call = "cuModuleLoadData"});
  CHECK_FALSE(gf::detail::load_reduce_kernel(*line.context));
  CHECK_FALSE(gf::detail::load_reduce_kernel(*line.context));
  CHECK_ERROR(gf::cuda_error,
              enqueue_reduce(reduce_type::f32, reduce_op::sum, nullptr, nullptr, nullptr, 1, line),
              "reducing kernel");
}

}  // namespace
}  // namespace gpuferry_test
