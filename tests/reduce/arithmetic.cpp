// The arithmetic of all_reduce: the host against plain C++ and CUDA's conversions, and the kernel
// against the host.

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cfenv>
#include <gpuferry/detail/process.hpp>
#include <gpuferry/detail/reduce/combine.hpp>
#include <gpuferry/detail/reduce/reduce_kernel.hpp>

#include "reduce/reference.hpp"
#include "support/all.hpp"

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace gpuferry_test {
namespace {

using gf::detail::is_number;
using gf::detail::number;
using gf::detail::number_of;

static_assert(number_of<signed char> == number::i8 && number_of<char8_t> == number::u8);
static_assert(number_of<short> == number::i16 && number_of<const unsigned> == number::u32);
static_assert(number_of<long> == number::i64 && number_of<unsigned long long> == number::u64);
static_assert(number_of<__half> == number::f16 && number_of<__nv_bfloat16> == number::bf16);
static_assert(number_of<const float> == number::f32 && number_of<double> == number::f64);
static_assert(!is_number<bool> && !is_number<const bool> && !is_number<long double>);
static_assert(!is_number<std::byte> && !is_number<__half2> && !is_number<int*>);

std::byte* raw(bytes& data) { return reinterpret_cast<std::byte*>(data.data()); }

bytes on_host(number type, combiner how, bytes a, bytes b) {
  gf::detail::combine_on_host(type, how, raw(a), raw(a), raw(b), a.size() / size_of(type));
  return a;
}

/// The kernel on a stream of its own.
class kernel_runner {
 public:
  kernel_runner() { REQUIRE(gf::detail::load_reduce_kernel(*line_.home)); }

  void queue(number type, combiner how, byte* out, byte* a, byte* b, std::size_t count) const {
    gf::detail::queue_combine(type, how, reinterpret_cast<std::byte*>(out),
                              reinterpret_cast<std::byte*>(a), reinterpret_cast<std::byte*>(b),
                              count, line_);
  }

  [[nodiscard]] bytes run(number type, combiner how, const bytes& a, const bytes& b) const {
    const region left{{kind::device}, a};
    const region right{{kind::device}, b};
    queue(type, how, left.data(), left.data(), right.data(), a.size() / size_of(type));
    synchronize();
    return left.read();
  }

  void synchronize() const { stream_.synchronize(); }

 private:
  gf::stream stream_{gf::device{0}};
  gf::detail::queue line_{stream_.get(), &gf::detail::process().contexts.primary(0)};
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
    for (const combiner how : combiners) {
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
  for (const number name : {number::f16, number::bf16}) {
    for (const bytes& b : partners) {
      for (const combiner how : combiners) {
        if (how != combiner::sum && &b > &partners[3]) continue;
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
    for (const combiner how : combiners) {
      INFO(to_string(type.name) << ' ' << to_string(how));
      bytes expected = pattern(cases.size() * 3 * slot, 3);
      bytes host = expected;
      const region gpu{{kind::device}, expected};
      for (const auto& [out, a, b, count] : cases) {
        type.combine(how, &expected[out], &expected[a], &expected[b], count);
        gf::detail::combine_on_host(type.name, how, raw(host) + out, raw(host) + a, raw(host) + b,
                                    count);
        kernel.queue(type.name, how, gpu.data() + out, gpu.data() + a, gpu.data() + b, count);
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
  kernel.queue(number::u8, combiner::sum, out.data(), in.data(), in.data() + 1, count);
  kernel.synchronize();
  CHECK_BYTES(out.read(), on_host(number::u8, combiner::sum, {data.begin(), data.end() - 1},
                                  {data.begin() + 1, data.end()}));
}

TEST_CASE("the kernel's arguments count past 32 bits") {
  constexpr auto job = gf::detail::kernel::reduce_arguments::of(number::f16, combiner::sum, 0x1002,
                                                                0x2002, 0x3002, (8ULL << 32) + 10);
  CHECK(job.head == 7);
  CHECK(job.words == 1ULL << 32);
  CHECK(job.singles == 10);
}

TEST_CASE("sums on the host ignore the thread's floating-point modes, and leave them") {
  for (const number name : {number::f16, number::bf16, number::f32, number::f64}) {
    INFO(to_string(name));
    const auto [a, b] = awkward_pairs(type_of(name));
    const bytes expected = type_of(name).combined(combiner::sum, a, b);
    std::fesetround(FE_UPWARD);
#if defined(__x86_64__)
    _mm_setcsr(_mm_getcsr() | 0x8040);  // Flushes subnormal operands and results.
#endif
    const bytes sums = on_host(name, combiner::sum, a, b);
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
  const gf::detail::queue line{stream.get(), &gf::detail::process().contexts.primary(1)};
  sim()->fail({.call = "cuModuleLoadData"});
  CHECK_FALSE(gf::detail::load_reduce_kernel(*line.home));
  CHECK_FALSE(gf::detail::load_reduce_kernel(*line.home));
  CHECK_ERROR(gf::cuda_error,
              queue_combine(number::f32, combiner::sum, nullptr, nullptr, nullptr, 1, line),
              "reducing kernel");
}

}  // namespace
}  // namespace gpuferry_test
