#include "core/kernel_programs.hpp"

#include <gpuferry/detail/mpi/reduce.hpp>

#include "box_logic.hpp"
#include "codec_logic.hpp"
#include "copy_logic.hpp"
#include "core/kernel_memory.hpp"
#include "permute_logic.hpp"
#include "reduce_logic.hpp"
#include "strided_logic.hpp"

namespace gpuferry_sim {
namespace {

namespace logic = gpuferry::detail::kernel;
using gpuferry::detail::float_format;

template <class Body>
void for_each_thread(grid shape, Body body) {
  const logic::u64 threads = logic::u64{shape.blocks} * shape.block_threads;
  for (unsigned nth = 0; nth < shape.blocks; ++nth) {
    const logic::u64 block = shape.backwards ? shape.blocks - 1 - nth : nth;
    for (unsigned thread = 0; thread < shape.block_threads; ++thread) {
      body(logic::grid_place{block * shape.block_threads + thread, threads});
    }
  }
}

void run_table(kernel_memory& memory, const logic::table_arguments& job, grid shape) {
  memory.set_table(job.tiles, job.count * sizeof(logic::tile));
  for_each_thread(shape, [&](logic::grid_place me) { logic::copy_table(memory, job, me); });
}

void run_inline(kernel_memory& memory, const logic::inline_arguments& job, grid shape) {
  require(job.count <= logic::inline_arguments::capacity, CUDA_ERROR_ILLEGAL_ADDRESS);
  for_each_thread(shape, [&](logic::grid_place me) { logic::copy_inline(memory, job, me); });
}

void run_range(kernel_memory& memory, const logic::range_arguments& job, grid shape) {
  for_each_thread(shape, [&](logic::grid_place me) { logic::copy_range(memory, job, me); });
}

void run_box(kernel_memory& memory, const logic::box_arguments& job, grid shape) {
  require(job.rank <= logic::box_arguments::max_dimensions, CUDA_ERROR_ILLEGAL_ADDRESS);
  for_each_thread(shape, [&](logic::grid_place me) { logic::copy_box(memory, job, me); });
}

void run_boxes(kernel_memory& memory, const logic::boxes_arguments& job, grid shape) {
  require(job.count <= logic::boxes_arguments::capacity, CUDA_ERROR_ILLEGAL_ADDRESS);
  for_each_thread(shape, [&](logic::grid_place me) { logic::copy_boxes(memory, job, me); });
}

void run_blocks(kernel_memory& memory, const logic::blocks_arguments& job, grid shape) {
  require(job.layers <= logic::block_side::max_layers, CUDA_ERROR_ILLEGAL_ADDRESS);
  for_each_thread(shape, [&](logic::grid_place me) { logic::copy_blocks(memory, job, me); });
}

/// A block whose threads each run up to the next barrier, in either order.
struct thread_block {
  unsigned index;
  unsigned count;
  unsigned threads;
  bool backwards;

  template <class Body>
  void each_thread(Body body) const {
    for (unsigned nth = 0; nth < threads; ++nth) body(backwards ? threads - 1 - nth : nth);
  }

  template <class Function>
  [[nodiscard]] Function once_for_each_thread(Function function) const {
    return function;
  }

  template <class Body>
  void each_thread_alone(Body body) const {
    each_thread(body);
  }
};

template <class Body>
void for_each_block(kernel_memory& memory, grid shape, Body body) {
  for (unsigned nth = 0; nth < shape.blocks; ++nth) {
    memory.begin_block(shape.shared_bytes);
    body(thread_block{shape.backwards ? shape.blocks - 1 - nth : nth, shape.blocks,
                      shape.block_threads, shape.backwards});
  }
}

void run_permute(kernel_memory& memory, const logic::permute_arguments& job, grid shape) {
  for_each_block(memory, shape,
                 [&](const thread_block& block) { logic::permute(memory, job, block); });
}

template <class Word>
void run_strided(kernel_memory& memory, const logic::strided_arguments& job, grid shape) {
  for_each_block(memory, shape,
                 [&](const thread_block& block) { logic::copy_strided<Word>(memory, job, block); });
}

void run_shifted(kernel_memory& memory, const logic::strided_arguments& job, grid shape) {
  for_each_block(memory, shape, [&](const thread_block& block) {
    logic::copy_direct<logic::shifted_words>(memory, job, block);
  });
}

/// A warp whose lanes each run up to the next point where they meet, in either order.
struct lane_warp {
  template <class T>
  using per_lane = std::array<T, logic::warp_lanes>;

  unsigned index;
  unsigned count;
  unsigned index_in_block;
  bool backwards;

  template <class Body>
  void each_lane(Body body) const {
    thread_block{0, 1, logic::warp_lanes, backwards}.each_thread(body);
  }

  static unsigned exclusive_sum(per_lane<unsigned>& numbers) {
    unsigned sum = 0;
    for (unsigned& each : numbers) each = std::exchange(sum, sum + each);
    return sum;
  }
};

template <logic::coding Way, float_format Type>
void run_codec(kernel_memory& memory, const logic::codec_arguments& job, grid shape) {
  const unsigned warps = shape.block_threads / logic::warp_lanes;
  for_each_block(memory, shape, [&](const thread_block& block) {
    for (unsigned nth = 0; nth < warps; ++nth) {
      logic::code_tiles<Way, Type>(
          memory, job,
          lane_warp{block.index * warps + nth, block.count * warps, nth, shape.backwards});
    }
  });
}

void run_combine(kernel_memory& memory, const logic::reduce_arguments& job, grid shape) {
  const gpuferry::detail::standard_arithmetic whatever_this_thread_chose;
  for_each_thread(shape, [&](logic::grid_place me) {
    logic::combine<gpuferry::detail::arithmetic::float16_format>(memory, job, me.thread,
                                                                 me.threads);
  });
}

template <class Job, void (*Run)(kernel_memory&, const Job&, grid)>
constexpr kernel_program program(std::string_view name) {
  return {name, sizeof(Job), [](kernel_memory& memory, const std::byte* parameter, grid shape) {
            Job job;
            std::memcpy(&job, parameter, sizeof job);
            Run(memory, job, shape);
          }};
}

template <logic::coding Way, float_format Type>
constexpr kernel_program codec(std::string_view name) {
  return program<logic::codec_arguments, run_codec<Way, Type>>(name);
}

constexpr std::array programs{
    program<logic::table_arguments, run_table>("gpuferry_copy_table"),
    program<logic::inline_arguments, run_inline>("gpuferry_copy_inline"),
    program<logic::range_arguments, run_range>("gpuferry_copy_range"),
    program<logic::box_arguments, run_box>("gpuferry_copy_box"),
    program<logic::boxes_arguments, run_boxes>("gpuferry_copy_boxes"),
    program<logic::blocks_arguments, run_blocks>("gpuferry_copy_blocks"),
    program<logic::permute_arguments, run_permute>("gpuferry_permute"),
    program<logic::strided_arguments, run_shifted>("gpuferry_copy_shifted"),
    program<logic::strided_arguments, run_strided<logic::u8>>("gpuferry_copy_strided_1"),
    program<logic::strided_arguments, run_strided<logic::u16>>("gpuferry_copy_strided_2"),
    program<logic::strided_arguments, run_strided<logic::u32>>("gpuferry_copy_strided_4"),
    program<logic::strided_arguments, run_strided<logic::u64>>("gpuferry_copy_strided_8"),
    program<logic::strided_arguments, run_strided<logic::u128>>("gpuferry_copy_strided_16"),
    program<logic::reduce_arguments, run_combine>("gpuferry_combine"),
    codec<logic::coding::encode, float_format::bf16>("gpuferry_encode_bf16"),
    codec<logic::coding::decode, float_format::bf16>("gpuferry_decode_bf16"),
    codec<logic::coding::encode, float_format::fp16>("gpuferry_encode_fp16"),
    codec<logic::coding::decode, float_format::fp16>("gpuferry_decode_fp16"),
    codec<logic::coding::encode, float_format::fp32>("gpuferry_encode_fp32"),
    codec<logic::coding::decode, float_format::fp32>("gpuferry_decode_fp32"),
};

}  // namespace

const kernel_program* find_kernel_program(std::string_view name) {
  for (const kernel_program& known : programs) {
    if (known.name == name) return &known;
  }
  return nullptr;
}

}  // namespace gpuferry_sim
