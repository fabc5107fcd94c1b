#pragma once

#include <cuda.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <variant>
#include <vector>

#include "core/allocation.hpp"
#include "core/kernel_programs.hpp"
#include "core/links.hpp"

namespace gpuferry_sim {

/// Does nothing but take its place in the order, and keep something alive until then.
struct marker {
  std::shared_ptr<const void> keeps;
};

/// The shape of a copy. Widths and pitches are in bytes.
struct rows {
  std::size_t width = 0, height = 0, dst_pitch = 0, src_pitch = 0;

  static rows one(std::size_t size) { return {size, 1, size, size}; }
  [[nodiscard]] bool fit() const { return width <= dst_pitch && width <= src_pitch; }
};

struct copy_command {
  operand dst, src;
  rows shape;
  std::size_t size = 0;  ///< Of all rows, without padding.
  route way;
  int driver = 0;              ///< The GPU of its stream.
  std::vector<route> further;  ///< The links behind imported operands, besides `way`.
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): its size is known only at the call.
  std::shared_ptr<std::byte[]> snapshot;  ///< The source's bytes, if they were read at the call.
};

/// Copies that are one step in stream order.
struct batch_command {
  std::vector<copy_command> members;
};

struct kernel_function;

struct kernel_command {
  std::weak_ptr<const kernel_function> function;
  const kernel_program* program = nullptr;
  grid shape;
  std::vector<std::byte> parameter;
  std::uint64_t launched = 0;  ///< An id drawn at the call.
  bool dependent = false;      ///< It may start before the kernel ahead of it has ended.
};

struct fill_command {
  operand dst;
  std::size_t size = 0;
  std::uint32_t pattern = 0;  ///< Repeated to fill 32 bits.
  route way;
};

struct value_wait {
  operand word;
  std::uint32_t value = 0;
  unsigned comparison = CU_STREAM_WAIT_VALUE_GEQ;
};

struct value_write {
  operand word;
  std::uint32_t value = 0;
};

struct host_call {
  std::function<void(CUresult)> function;
  bool fires_after_fault = false;
};

/// A stream-ordered allocation or free.
struct lifetime_change {
  std::shared_ptr<allocation> memory;
  bool begins = false;
};

/// What a stream can be asked to do. A new kind of work is a new alternative here and a new case
/// in command.cpp.
using command = std::variant<marker, copy_command, batch_command, kernel_command, fill_command,
                             value_wait, value_write, host_call, lifetime_change>;

/// Aborts on memory that is freed, or not yet allocated in stream order.
void check_usable(const operand& memory);

/// Copies the first `size` bytes of the rows.
void move_rows(std::byte* dst, const std::byte* src, const rows& shape, std::size_t size);

/// Whether a value wait would pass now.
[[nodiscard]] bool satisfied(const value_wait& wait);

/// Reserves the links that the command needs from `start` on, and returns when it would end.
[[nodiscard]] double modelled_finish(const command& what, double start, link_model& links);

/// The part of running a command that needs the lock: checks, counts and changes of state. Returns
/// how many bytes move_bytes() must then write.
[[nodiscard]] std::size_t begin_running(const command& what, int device, link_model& links);

/// Writes the first `size` bytes of a copy or fill. It needs no lock.
void move_bytes(const command& what, std::size_t size);

}  // namespace gpuferry_sim
