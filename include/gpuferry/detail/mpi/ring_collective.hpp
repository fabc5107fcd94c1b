#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <exception>
#include <memory>
#include <optional>

#include <gpuferry/detail/mpi/participant.hpp>
#include <gpuferry/detail/mpi/reduce.hpp>

namespace GPUFERRY_NAMESPACE::detail::mpi_impl {

/// What a rank needs to reduce on its GPU.
struct reducer {
  ipc_bounce_buffer_pool::lease receive_buffer;
  std::optional<staging_stream> stream;

  /// Gets that, or says why it cannot. Loading the kernel may wait for the GPU's queued work.
  [[nodiscard]] const char* prepare(const region& dst, const region& src) try {
    const auto over_link = [](const region& side) {
      return side.owner != nullptr && side.owner->source == memory_source::imported_over_link;
    };
    if (dst.gpu == nullptr || dst.gpu != src.gpu || over_link(dst) || over_link(src)) {
      return "the operands are not both on one GPU";
    }
    if (process().kernel_use == kernels::never) {
      return "kernels are ruled out by the settings (GPUFERRY_KERNELS)";
    }
    if (!load_reduce_kernel(*dst.gpu)) {
      return "the library's kernel could not be loaded";
    }
    receive_buffer = caches().bounce_buffers.acquire(*dst.gpu);
    stream.emplace(*dst.gpu, 0);
    return nullptr;
  } catch (const std::exception&) {
    return "the GPU has no memory to spare for the parts that arrive";
  }
};

/// A large collective as messages from each rank to the next, so every hop takes the best transport
/// that its two ranks have. A failure travels round the ring in place of the data.
class ring_collective {
 public:
  explicit ring_collective(participant& self) noexcept : self_{&self} {}

  void run(reducer& resources) {
    participant& self = *self_;
    const int rank = self.ranks->rank;
    if (self.gathers() || self.ranks->size == 1) {
      self.copy(self.dst.part(self.own_offset(), self.src.bytes), self.src);
    }
    self.synchronize();
    if (self.reduces()) {
      reduce_parts(resources);
      pass_parts_round(rank + 1);
    } else if (self.gathers()) {
      pass_parts_round(rank);
    } else {
      broadcast();
    }
    require_no_failure(self, nobody);
  }

 private:
  static constexpr std::size_t alignment = 256;

  /// The length of `count` pieces that cover `bytes`.
  static std::size_t piece_length(std::size_t bytes, std::size_t count) noexcept {
    return round_up(ceil_div(bytes, count), alignment);
  }

  /// Piece `index` of such a cut; the last ones may be short or empty.
  static region piece(const region& whole, std::size_t length, std::size_t index) noexcept {
    const std::size_t offset = std::min(index * length, whole.bytes);
    return whole.part(offset, std::min(length, whole.bytes - offset));
  }

  [[nodiscard]] std::size_t size() const noexcept {
    return static_cast<std::size_t>(self_->ranks->size);
  }

  [[nodiscard]] int wrapped(int rank) const noexcept {
    const int count = self_->ranks->size;
    return (rank % count + count) % count;
  }

  [[nodiscard]] std::size_t part_length() const noexcept {
    return self_->gathers() ? self_->src.bytes : piece_length(self_->dst.bytes, size());
  }

  [[nodiscard]] region part(const region& whole, int index) const noexcept {
    return piece(whole, part_length(), static_cast<std::size_t>(wrapped(index)));
  }

  /// Each part is combined by one rank after another, which leaves part `rank + 1` complete here.
  void reduce_parts(reducer& resources) {
    participant& self = *self_;
    const int rank = self.ranks->rank;
    const std::size_t segments = ceil_div(part_length(), limits::bounce_buffer - alignment);
    const std::size_t length = piece_length(part_length(), segments);
    for (int step = 0; step + 1 < self.ranks->size; ++step) {
      for (std::size_t segment = 0; segment < segments; ++segment) {
        const auto of = [&](const region& whole, int index) {
          return piece(part(whole, index), length, segment);
        };
        const region own = of(self.src, rank - step - 1);
        const region result = of(self.dst, rank - step - 1);
        // Aligned like the result, so that the kernel can use wide accesses.
        const region arrived{resources.receive_buffer->data + address_of(result.data) % alignment,
                             result.bytes, result.gpu, resources.receive_buffer.get()};
        exchange(of(step == 0 ? self.src : self.dst, rank - step), arrived);
        attempt(self.failure, [&] {
          resources.stream->run(0, resources.stream->stream(), [&](const resolved_stream& on) {
            enqueue_reduce(self.call.type, self.call.how, result.data, own.data, arrived.data,
                           result.bytes / self.call.element_size, on,
                           {.max_sms = process().max_sms});
          });
          advance_until([&] { return resources.stream->has_passed(0); });
        });
        resources.stream->wait_until_idle();
      }
    }
  }

  /// This rank has part `complete`, and ends with all.
  void pass_parts_round(int complete) {
    for (int step = 0; step + 1 < self_->ranks->size; ++step) {
      exchange(part(self_->dst, complete - step), part(self_->dst, complete - step - 1));
    }
  }

  /// Each rank passes a segment on while it receives the next.
  void broadcast() {
    constexpr std::size_t segments_per_relay = 8;
    const region& data = self_->dst;
    const auto place = static_cast<std::size_t>(wrapped(self_->ranks->rank - self_->call.root));
    const std::size_t relays = size() - std::min<std::size_t>(size(), 2);
    const std::size_t segments = std::clamp<std::size_t>(data.bytes / limits::mapped_from, 1,
                                                         1 + segments_per_relay * relays);
    const std::size_t length = piece_length(data.bytes, segments);
    const auto segment_if = [&](bool wanted, std::size_t index) {
      return wanted ? std::optional{piece(data, length, index)} : std::nullopt;
    };
    for (std::size_t next = 0; next <= segments; ++next) {
      exchange(segment_if(next > 0 && place + 1 < size(), next - 1),
               segment_if(next < segments && place > 0, next));
    }
  }

  void exchange(const std::optional<region>& out, const std::optional<region>& in) {
    participant& self = *self_;
    const int rank = self.ranks->rank;
    self.run(std::array{in ? self.message_with<receiving>(wrapped(rank - 1), *in) : nullptr,
                        out ? self.message_with<sending>(wrapped(rank + 1), *out) : nullptr});
  }

  participant* self_;
};

}  // namespace GPUFERRY_NAMESPACE::detail::mpi_impl
