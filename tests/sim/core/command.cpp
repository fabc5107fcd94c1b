#include "core/command.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "core/status.hpp"

namespace gpuferry_sim {
namespace {

std::atomic_ref<std::uint32_t> word_at(const operand& word) {
  check_usable(word);
  return std::atomic_ref{*reinterpret_cast<std::uint32_t*>(word.bytes)};
}

void write_pattern(std::byte* dst, std::size_t size, std::uint32_t pattern) {
  constexpr std::size_t largest_step = std::size_t{64} << 10;
  std::size_t done = std::min(size, sizeof pattern);
  std::memcpy(dst, &pattern, done);
  while (done < size) {
    const std::size_t step = std::min({done, size - done, largest_step});
    std::memcpy(dst + done, dst, step);
    done += step;
  }
}

std::size_t begin_copy(const copy_command& copy, int device, link_model& links) {
  check_usable(copy.dst);
  check_usable(copy.src);
  links.count(copy.way, copy.size);
  for (const route& hop : copy.further) links.count(hop, copy.size);
  if (copy.size > links.largest_written.value_or(unlimited)) return 0;
  const bool pooled = copy.dst.is(memory_kind::pool) || copy.src.is(memory_kind::pool);
  std::size_t size = links.delivered(copy.way, copy.size, device, pooled);
  for (const route& hop : copy.further) {
    size = std::min(size, links.delivered(hop, copy.size, device, pooled));
  }
  return size;
}

double reserve_copy(const copy_command& copy, double start, link_model& links) {
  double finish = links.reserve(copy.way, copy.size, start, copy.driver);
  for (const route& hop : copy.further)
    finish = std::max(finish, links.reserve(hop, copy.size, start));
  return finish;
}

}  // namespace

void check_usable(const operand& memory) {
  if (memory.pageable() || memory.owner->usable) return;
  undefined_behaviour(
      memory.is(memory_kind::pool)
          ? "work on pool memory ran before its allocation or after its free"
          : "queued work ran on memory that was freed, unregistered, unmapped or closed");
}

void move_rows(std::byte* dst, const std::byte* src, const rows& shape, std::size_t size) {
  for (std::size_t row = 0; row * shape.width < size; ++row) {
    std::memmove(dst + row * shape.dst_pitch, src + row * shape.src_pitch,
                 std::min(shape.width, size - row * shape.width));
  }
}

bool satisfied(const value_wait& wait) {
  const std::uint32_t seen = word_at(wait.word).load(std::memory_order_acquire);
  switch (wait.comparison) {
    case CU_STREAM_WAIT_VALUE_EQ:
      return seen == wait.value;
    case CU_STREAM_WAIT_VALUE_AND:
      return (seen & wait.value) != 0;
    case CU_STREAM_WAIT_VALUE_NOR:
      return ~(seen | wait.value) != 0;
    default:
      return static_cast<std::int32_t>(seen - wait.value) >= 0;
  }
}

double modelled_finish(const command& what, double start, link_model& links) {
  if (const auto* copy = std::get_if<copy_command>(&what)) {
    return reserve_copy(*copy, start, links);
  }
  if (const auto* fill = std::get_if<fill_command>(&what)) {
    return links.reserve(fill->way, fill->size, start);
  }
  double finish = start;
  if (const auto* batch = std::get_if<batch_command>(&what)) {
    for (const copy_command& copy : batch->members) {
      finish = std::max(finish, reserve_copy(copy, start, links));
    }
  }
  return finish;
}

std::size_t begin_running(const command& what, int device, link_model& links) {
  if (const auto* copy = std::get_if<copy_command>(&what)) {
    return begin_copy(*copy, device, links);
  }
  if (const auto* batch = std::get_if<batch_command>(&what)) {
    for (const copy_command& copy : batch->members) {
      move_rows(copy.dst.bytes, copy.src.bytes, copy.shape, begin_copy(copy, device, links));
    }
  }
  if (const auto* fill = std::get_if<fill_command>(&what)) {
    check_usable(fill->dst);
    if (fill->way.kind == route_kind::direct) links.count(fill->way, fill->size);
    if (fill->size > links.largest_written.value_or(unlimited)) return 0;
    return links.delivered(fill->way, fill->size, device, fill->dst.is(memory_kind::pool));
  }
  if (const auto* write = std::get_if<value_write>(&what)) {
    word_at(write->word).store(write->value, std::memory_order_release);
  } else if (const auto* change = std::get_if<lifetime_change>(&what)) {
    if (change->begins) {
      change->memory->usable = true;
    } else {
      check_usable({change->memory});
      change->memory->invalidate();
    }
  }
  return 0;
}

void move_bytes(const command& what, std::size_t size) {
  if (const auto* copy = std::get_if<copy_command>(&what)) {
    move_rows(copy->dst.bytes, copy->src.bytes, copy->shape, size);
  } else if (const auto* fill = std::get_if<fill_command>(&what)) {
    write_pattern(fill->dst.bytes, size, fill->pattern);
  }
}

}  // namespace gpuferry_sim
