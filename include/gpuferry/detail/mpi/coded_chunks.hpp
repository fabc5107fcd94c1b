#pragma once

#include <cstddef>

#include <gpuferry/detail/api/basic_buffer.hpp>
#include <gpuferry/detail/memory/coded_tiles.hpp>
#include <gpuferry/detail/mpi/group.hpp>
#include <gpuferry/detail/ops/codec_use.hpp>

namespace GPUFERRY_NAMESPACE::detail::mpi_impl {

/// Loads the codec, and says whether its kernels may work on the memory.
[[nodiscard]] inline bool can_code(const region& memory, float_format type) {
  return memory.gpu != nullptr && process().kernel_use != kernels::never &&
         address_of(memory.data) % kernel::tile_format{type}.value_bytes() == 0 &&
         (memory.owner == nullptr || memory.owner->source != memory_source::imported_over_link) &&
         is_mapped_in(*memory.gpu, memory.data) && codec_modules().of(*memory.gpu).load(false);
}

/// Why a sender with permission would not offer to compress a message, or null.
[[nodiscard]] inline sentence why_not_offered(const group& ranks, const region& memory, int to,
                                              float_format type, const copy_options& options) {
  if (ranks.share_machine(ranks.rank, to)) {
    return declined::one_machine;
  }
  if (ranks.always_passes(memory)) {
    return declined::left_to_mpi;
  }
  const memory_ref given{memory.data, memory.bytes};
  const sentence found = why_not_compressed(given, given, type, options, limits::compressed_from);
  return found != nullptr || can_code(memory, type) ? found : declined::no_kernels;
}

/// Compresses or decompresses the chunks of one message, each between the GPU and a slot on the
/// host. A chunk travels as its tiles' fixed parts, followed by what they have spilled.
class chunk_codec {
 public:
  chunk_codec(float_format type, const cuda_context& gpu) noexcept : format_{type}, gpu_{&gpu} {}

  /// The most that so many bytes of values can take.
  [[nodiscard]] static std::size_t slot_bytes(float_format type, std::size_t bytes) noexcept {
    const coded_tiles tiles = tiles_at(nullptr, {type}, bytes);
    return round_up(spill_offset(tiles) + tiles.count * tiles.format.spill_pitch(), 4 * kib);
  }

  void encode(std::byte* slot, std::byte* values, std::size_t bytes,
              const resolved_stream& stream) const {
    code(kernel::coding::encode, slot, values, bytes, stream);
  }

  /// Once the encoding is over, readies the slot for MPI and gives the size of the message.
  [[nodiscard]] std::size_t finish(std::byte* slot, std::size_t bytes) const noexcept {
    const coded_tiles tiles = tiles_at(slot, format_, bytes);
    return tiles.fixed_bytes() + tiles.gather_spills(slot + tiles.fixed_bytes(), address_of(slot));
  }

  void decode(std::byte* values, std::size_t bytes, std::byte* slot,
              const resolved_stream& stream) const {
    code(kernel::coding::decode, slot, values, bytes, stream);
  }

  /// The same for a slot that no kernel can reach, with a message of `received` bytes.
  void decode_pageable(std::byte* values, std::size_t bytes, const std::byte* slot,
                       std::size_t received, const resolved_stream& stream) const {
    const stream_handle handle{stream.handle, stream.context};
    storage on_gpu{allocate_from_pool(received, handle, any_device)};
    upload(on_gpu.data(), slot, received, stream);
    decode(values, bytes, on_gpu.data(), stream);
    on_gpu.reset(handle);
  }

 private:
  [[nodiscard]] static coded_tiles tiles_at(std::byte* slot, kernel::tile_format format,
                                            std::size_t bytes) noexcept {
    return {format, slot, ceil_div(bytes / format.value_bytes(), kernel::tile_values)};
  }

  [[nodiscard]] static std::size_t spill_offset(const coded_tiles& tiles) noexcept {
    return round_up(tiles.fixed_bytes(), kernel::spill_line_bytes);
  }

  void code(kernel::coding way, std::byte* slot, std::byte* values, std::size_t bytes,
            const resolved_stream& stream) const {
    coded_layout layout{format_.type};
    layout.add(values, bytes);
    layout.code(way, {0, layout.fixed_bytes()},
                {slot, slot + spill_offset(tiles_at(slot, format_, bytes)), address_of(slot)},
                stream, limits_over_link(way, host_link_rate(*gpu_), priority::normal, process()));
  }

  kernel::tile_format format_;
  const cuda_context* gpu_;
};

}  // namespace GPUFERRY_NAMESPACE::detail::mpi_impl
