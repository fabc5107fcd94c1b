// The C interface.

#include <gpuferry/gpuferry.h>

#include <sys/mman.h>

#include <numeric>

#include "support/all.hpp"

namespace gpuferry_test {
namespace {

struct c_caller {
  c_caller() {
    std::iota(values.begin(), values.end(), 0);
    REQUIRE(gpuferry_copy(on_gpu.data(), values.data(), on_gpu.size_bytes(), stream, nullptr) ==
            GPUFERRY_SUCCESS);
  }

  static void check_refused(gpuferry_status status, const char* words) {
    CAPTURE(gpuferry_last_error(), words);
    CHECK(status == GPUFERRY_ERROR_INVALID_ARGUMENT);
    CHECK(mentions(gpuferry_last_error(), words));
  }

  gf::stream owner{gf::device{0}};
  cudaStream_t stream = owner.get();
  std::vector<int> values = std::vector<int>(24);
  gf::device_buffer<int> on_gpu{24, gf::device{0}};
  gpuferry_options options = GPUFERRY_INIT(gpuferry_options);
  gpuferry_route route = GPUFERRY_INIT(gpuferry_route);
};

TEST_CASE_METHOD(c_caller, "C compresses to the host and between GPUs", "[c]") {
  gpuferry_compressed* parked = nullptr;
  check_refused(gpuferry_alloc_compressed(&parked, 96, 0), "gpuferry_float_type");
  check_refused(gpuferry_alloc_compressed(&parked, 98, GPUFERRY_FLOAT32), "each value has 4");
  REQUIRE(gpuferry_alloc_compressed(&parked, 96, GPUFERRY_BFLOAT16) == GPUFERRY_SUCCESS);
  check_refused(gpuferry_compress(parked, 0, values.data(), 96, stream, nullptr), "pageable");
  check_refused(gpuferry_compress(parked, 2, on_gpu.data(), 94, stream, nullptr),
                "multiple of 2048 bytes");
  check_refused(gpuferry_decompress(on_gpu.data(), nullptr, 0, 96, stream, nullptr), "src");
  CHECK(gpuferry_compress(parked, 0, on_gpu.data(), 96, stream, nullptr) == GPUFERRY_SUCCESS);
  CHECK(gpuferry_shrink_to_fit(parked) == GPUFERRY_SUCCESS);
  std::size_t stored = 0;
  CHECK(gpuferry_stored_bytes(parked, &stored) == GPUFERRY_SUCCESS);
  CHECK(stored == 1456);
  gf::device_buffer<int> back(8 * mib, gf::device{0});
  CHECK(gpuferry_decompress(back.data(), parked, 0, 96, stream, nullptr) == GPUFERRY_SUCCESS);
  CHECK(gpuferry_free_compressed(parked) == GPUFERRY_SUCCESS);
  check_refused(gpuferry_free_compressed(parked), "has been freed");

  int* const far = back.data() + 4 * mib;
  options.path = GPUFERRY_PATH_HOST_STAGED;
  options.compress_as = GPUFERRY_FLOAT32;
  CHECK(gpuferry_explain(far, back.data(), 16 * mib, stream, &options, &route) == GPUFERRY_SUCCESS);
  CHECK(route.compressed == 1);
  CHECK(gpuferry_copy(far, back.data(), 16 * mib, stream, &options) == GPUFERRY_SUCCESS);
  std::vector<int> found(24);
  CHECK(gpuferry_copy(found.data(), far, 96, stream, nullptr) == GPUFERRY_SUCCESS);
  CHECK(found == values);
}

TEST_CASE_METHOD(c_caller, "C copies batches and strided arrays, and explains them", "[c]") {
  std::vector<int> found(6, -1);
  const std::array<void*, 2> dsts{&found[4], found.data()};
  const std::array<const void*, 2> srcs{on_gpu.data() + 9, on_gpu.data() + 20};
  const std::array<std::size_t, 2> sizes{8, 4};
  options.priority = GPUFERRY_PRIORITY_URGENT;
  REQUIRE(gpuferry_explain_batch(dsts.data(), srcs.data(), sizes.data(), 2, stream, &options,
                                 &route) == GPUFERRY_SUCCESS);
  CHECK((route.path == GPUFERRY_PATH_HOST_STAGED && route.engine == GPUFERRY_ENGINE_WORKERS &&
         route.blocks_caller == 1 && route.sms != 0));
  CHECK(found[0] == -1);
  CHECK(gpuferry_copy_batch(dsts.data(), srcs.data(), sizes.data(), 2, stream, &options) ==
        GPUFERRY_SUCCESS);
  CHECK(found == std::vector{20, -1, -1, -1, 9, 10});

  const std::array<std::size_t, 2> extents{2, 3};
  const std::array<std::ptrdiff_t, 2> strides{-4, 24};
  CHECK(gpuferry_explain_strided(found.data(), nullptr, on_gpu.data() + 1, strides.data(),
                                 extents.data(), 2, 4, stream, nullptr,
                                 &route) == GPUFERRY_SUCCESS);
  CHECK(gpuferry_copy_strided(found.data(), nullptr, on_gpu.data() + 1, strides.data(),
                              extents.data(), 2, 4, stream, nullptr) == GPUFERRY_SUCCESS);
  CHECK(found == std::vector{1, 7, 13, 0, 6, 12});
}

TEST_CASE_METHOD(c_caller, "C copies blocks to pinned memory, with ids on the GPU", "[c]") {
  void* pinned = nullptr;
  REQUIRE(gpuferry_alloc_pinned(&pinned, 8 * sizeof(int)) == GPUFERRY_SUCCESS);
  int* const pool = static_cast<int*>(pinned);
  const std::array<void*, 2> pool_layers{pool, pool + 2},
      cache_layers{on_gpu.data(), on_gpu.data() + 12};
  const std::array<std::int64_t, 2> slots{1, 0};
  const gpuferry_blocks dst{sizeof dst, pool_layers.data(), 2, 2, 8, 16, slots.data(), 8};
  gpuferry_blocks src{sizeof src, cache_layers.data(), 2, 6, 8,
                      0,          on_gpu.data() + 3,   4};  // The ids 3 and 4.
  CHECK(gpuferry_explain_blocks(&dst, &src, 2, stream, nullptr, &route) == GPUFERRY_SUCCESS);
  CHECK(mentions(route.reason, "reads the ids on the GPU"));
  CHECK(gpuferry_copy_blocks(&dst, &src, 2, stream, nullptr) == GPUFERRY_SUCCESS);
  CHECK(gpuferry_synchronize(stream) == GPUFERRY_SUCCESS);
  CHECK(std::vector<int>(pool, pool + 8) == std::vector{8, 9, 20, 21, 6, 7, 18, 19});

  src.ids = on_gpu.data() + 5;
  CHECK(gpuferry_copy_blocks(&dst, &src, 2, stream, nullptr) == GPUFERRY_SUCCESS);
  CHECK(gpuferry_free_pinned(pinned) == GPUFERRY_SUCCESS);
  check_refused(gpuferry_synchronize(stream), "id 6");
  check_refused(gpuferry_free_pinned(pinned), "has been freed");
  src.id_bytes = 2;
  check_refused(gpuferry_copy_blocks(&dst, &src, 2, stream, nullptr), "id_bytes");
  CHECK(gpuferry_trim() == GPUFERRY_SUCCESS);
}

TEST_CASE_METHOD(c_caller, "C's structures may be older or newer than the library's", "[c]") {
  struct newer {
    gpuferry_options known;
    std::uint64_t added;
  } later{{sizeof(newer), GPUFERRY_PATH_HOST_STAGED, 0, 0, 0, 0, 0}, 0};
  const auto explain = [&](const gpuferry_options* given) {
    return gpuferry_explain(on_gpu.data(), values.data(), 8, stream, given, &route);
  };
  CHECK(explain(&later.known) == GPUFERRY_SUCCESS);
  CHECK(route.path == GPUFERRY_PATH_HOST_STAGED);
  later.added = 1;
  check_refused(explain(&later.known), "does not have");

  options = {offsetof(gpuferry_options, kernels), 0, 0, 99, 99, 99, 0};
  route.struct_size = offsetof(gpuferry_route, reason);
  route.reason = nullptr;
  CHECK(explain(&options) == GPUFERRY_SUCCESS);
  CHECK((route.path == GPUFERRY_PATH_UVA && route.reason == nullptr));
  options.struct_size = sizeof options;
  check_refused(explain(&options), "99 is not a gpuferry_");
  options = {};
  check_refused(explain(&options), "GPUFERRY_INIT");
}

TEST_CASE("C reads and changes the settings", "[c]") {
  const scoped_settings restored{[](gf::settings&) {}};
  gpuferry_settings chosen = GPUFERRY_INIT(gpuferry_settings);
  REQUIRE(gpuferry_get_settings(&chosen) == GPUFERRY_SUCCESS);
  gf::settings expected = gf::current_settings();
  expected.max_sms = chosen.max_sms = 3;
  expected.pinned_cache = chosen.pinned_cache = mib;
  std::fill_n(chosen.host_cpus, 15, ~std::uint64_t{0});
  expected.host_cpus = expected.host_cpus.set() >> 64;
  CHECK(gpuferry_set_settings(&chosen) == GPUFERRY_SUCCESS);
  CHECK(gf::current_settings() == expected);

  chosen.max_sms = 9999;
  c_caller::check_refused(gpuferry_set_settings(&chosen), "max_sms");
  chosen.struct_size = offsetof(gpuferry_settings, max_sms);
  CHECK(gpuferry_set_settings(&chosen) == GPUFERRY_SUCCESS);
  CHECK(gf::current_settings() == expected);
  CHECK(gpuferry_version() == GPUFERRY_VERSION);
}

TEST_CASE("C refuses settings that were not read first, and takes a deliberate 0", "[c]") {
  const scoped_settings restored{[](gf::settings&) {}};
  const gf::settings before = gf::current_settings();
  // A program that was compiled with the header of 0.2 has the shorter structure.
  const std::size_t size = GENERATE(sizeof(gpuferry_settings), offsetof(gpuferry_settings, filled));
  static_assert(offsetof(gpuferry_settings, reserved) == 36 &&
                offsetof(gpuferry_settings, filled) == 184);
  gpuferry_settings chosen{};
  chosen.struct_size = size;
  c_caller::check_refused(gpuferry_set_settings(&chosen), "call gpuferry_get_settings first");
  chosen.max_sms = 3;
  chosen.pinned_cache = size == sizeof chosen ? mib : 0;
  c_caller::check_refused(gpuferry_set_settings(&chosen), "call gpuferry_get_settings first");
  CHECK(gf::current_settings() == before);

  REQUIRE(gpuferry_get_settings(&chosen) == GPUFERRY_SUCCESS);
  chosen.pinned_budget = chosen.pinned_cache = 0;
  chosen.reserved = 0;  // That header has a setting here.
  CHECK(gpuferry_set_settings(&chosen) == GPUFERRY_SUCCESS);
  CHECK(gf::current_settings().pinned_budget == 0);

  REQUIRE(gpuferry_get_settings(&chosen) == GPUFERRY_SUCCESS);
  chosen.release_threshold = 0;
  CHECK(gpuferry_set_settings(&chosen) == GPUFERRY_SUCCESS);
  CHECK(gf::current_settings().release_threshold == 0);
}

TEST_CASE_METHOD(c_caller, "C takes a snapshot of pageable memory", "[c]") {
  options.pageable = GPUFERRY_PAGEABLE_SNAPSHOT;
  values.assign(24, 7);
  CHECK(gpuferry_copy(on_gpu.data(), values.data(), 96, stream, &options) == GPUFERRY_SUCCESS);
  values.assign(24, 0);
  CHECK(gpuferry_copy(values.data(), on_gpu.data(), 96, stream, &options) == GPUFERRY_SUCCESS);
  CHECK(values == std::vector<int>(24, 7));
  ++options.pageable;
  check_refused(gpuferry_copy(on_gpu.data(), values.data(), 96, stream, &options),
                "3 is not a gpuferry_pageable");
}

TEST_CASE_METHOD(c_caller, "C refuses an absurd count by its name", "[c]") {
  const std::size_t count = GENERATE(SIZE_MAX, std::size_t{1} << 62, std::size_t{UINT32_MAX});
  void* const dst = on_gpu.data();
  void* const src = values.data();
  const std::size_t size = 4;
  check_refused(gpuferry_copy_batch(&dst, &src, &size, count, stream, nullptr), "count is");
  check_refused(gpuferry_explain_batch(&dst, &src, &size, count, stream, nullptr, &route),
                "count is");
  for (const std::size_t rank : {count, std::size_t{65}}) {
    check_refused(
        gpuferry_copy_strided(dst, nullptr, src, nullptr, &size, rank, 1, stream, nullptr),
        "rank is");
  }

  const int id = 0;
  const gpuferry_blocks to{sizeof to, &dst, 1, 2, 4, 0, &id, 4};
  gpuferry_blocks from{sizeof from, &src, 1, 2, 4, 0, &id, 4};
  check_refused(gpuferry_copy_blocks(&to, &from, count, stream, nullptr), "pairs is");
  from.layer_count = count;
  check_refused(gpuferry_copy_blocks(&to, &from, 1, stream, nullptr), "layer_count is");
}

TEST_CASE_METHOD(c_caller, "C refuses a negative size by its name", "[c]") {
  void* dst = on_gpu.data();
  void* const src = values.data();
  const std::size_t size = 4;
  const std::size_t negative = SIZE_MAX;
  check_refused(gpuferry_copy_batch(&dst, &src, &negative, 1, stream, nullptr), "sizes[0] is -1");
  check_refused(gpuferry_copy_strided(dst, nullptr, src, nullptr, &negative, 1, 1, stream, nullptr),
                "extents[0]");
  check_refused(
      gpuferry_copy_strided(dst, nullptr, src, nullptr, &size, 0, negative, stream, nullptr),
      "element_bytes is -1");

  const int id = 0;
  const gpuferry_blocks to{sizeof to, &dst, 1, 2, 4, 0, &id, 4};
  const auto refused = [&](std::size_t gpuferry_blocks::*member, const char* words) {
    gpuferry_blocks from{sizeof from, &src, 1, 2, 4, 0, &id, 4};
    from.*member = negative;
    check_refused(gpuferry_copy_blocks(&to, &from, 1, stream, nullptr), words);
    CHECK(mentions(gpuferry_last_error(), "in src"));
  };
  refused(&gpuferry_blocks::block_count, "block_count is -1");
  refused(&gpuferry_blocks::block_bytes, "block_bytes is -1");
  refused(&gpuferry_blocks::stride, "stride is -1");
  check_refused(gpuferry_alloc_pinned(&dst, negative), "bytes is -1");
}

TEST_CASE_METHOD(c_caller, "C refuses a count that runs off the end of an array's memory", "[c]") {
  constexpr std::size_t count = 64 * kib;
  constexpr std::size_t size = count * sizeof(void*);
  auto* const zeros =
      static_cast<void**>(mmap(nullptr, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  REQUIRE(zeros != MAP_FAILED);
  const auto* const sizes = reinterpret_cast<const std::size_t*>(zeros);
  CHECK(gpuferry_copy_batch(zeros, zeros, sizes, count, stream, nullptr) == GPUFERRY_SUCCESS);

  void* const layer = on_gpu.data();
  const gpuferry_blocks side{sizeof side, &layer, 1, 2, 4, 0, zeros, 8};
  munmap(zeros + count / 2, size / 2);
  check_refused(gpuferry_copy_batch(zeros, zeros, sizes, count, stream, nullptr),
                "dsts cannot have 65536");
  check_refused(gpuferry_copy_blocks(&side, &side, count, stream, nullptr),
                "ids cannot have 65536");
  munmap(zeros, size / 2);
}

TEST_CASE_METHOD(c_caller, "C's failures are statuses, with a message for each thread", "[c]") {
  const std::size_t size = 4;
  void* pinned = &route;
  check_refused(gpuferry_copy(nullptr, values.data(), 4, stream, nullptr), "null pointer");
  check_refused(gpuferry_copy(on_gpu.data(), values.data(), SIZE_MAX, stream, nullptr),
                "bytes is -1");
  check_refused(gpuferry_copy_batch(nullptr, nullptr, &size, 1, stream, nullptr), "dsts is a null");
  check_refused(gpuferry_copy_batch(reinterpret_cast<void**>(on_gpu.data()), &pinned, &size, 1,
                                    stream, nullptr),
                "on a GPU");
  check_refused(gpuferry_copy_strided(on_gpu.data(), nullptr, values.data(), nullptr, &size, 1, 0,
                                      stream, nullptr),
                "element_bytes");
  check_refused(gpuferry_explain(on_gpu.data(), values.data(), 4, stream, nullptr, nullptr),
                "route is a null");
  check_refused(gpuferry_free_pinned(values.data()), "not from");
  check_refused(gpuferry_load_kernels(99), "device 99");
  std::string elsewhere = "unset";
  on_threads(1, [&](std::size_t) { elsewhere = gpuferry_last_error(); });
  CHECK(elsewhere.empty());
  CHECK(gpuferry_alloc_pinned(&pinned, std::size_t{1} << 60) == GPUFERRY_ERROR_OUT_OF_MEMORY);
  CHECK(pinned == nullptr);
  if (!simulated()) return;
  sim()->fail({.call = "cuMemcpyHtoDAsync"});
  CHECK(gpuferry_copy(on_gpu.data(), values.data(), 4, stream, nullptr) == GPUFERRY_ERROR_CUDA);
  sim()->clear_failure();
}

}  // namespace
}  // namespace gpuferry_test
