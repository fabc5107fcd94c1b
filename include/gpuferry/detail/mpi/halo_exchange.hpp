#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <exception>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <gpuferry/detail/mpi/face_matching.hpp>

namespace GPUFERRY_NAMESPACE::detail::mpi_impl {

/// What the steps of a prepared exchange share: one buffer with a message for each neighbour in
/// each direction, and the batches that pack and unpack it.
class exchange_plan {
 public:
  struct neighbour {
    int rank;
    std::size_t offset;
    std::size_t bytes = 0;
  };

  /// The faces are in message order, and have been matched.
  exchange_plan(std::shared_ptr<group> all, std::uint32_t own_context,
                std::span<const addressed_memory> sends, std::span<const addressed_memory> receives)
      : ranks{std::move(all)}, context{own_context} {
    const std::vector<std::size_t> sent_at = lay_out(sends, to);
    const auto to_self =
        find_where(to, [&](const neighbour& each) { return each.rank == ranks->rank; });
    const std::vector<std::size_t> received_at =
        lay_out(receives, from, to_self != to.end() ? &*to_self : nullptr);
    allocate();
    for (std::vector<neighbour>* const list : {&to, &from}) {
      std::erase_if(*list, [&](const neighbour& each) { return each.rank == ranks->rank; });
    }
    pack = prepare_batch(sends, sent_at, true);
    unpack = prepare_batch(receives, received_at, false);
    warm_up(*ranks, *gpu);
  }

  [[nodiscard]] memory_ref part(std::size_t offset, std::size_t bytes) const {
    return {buffer_.data() + offset, bytes, buffer_.alloc()};
  }

  [[nodiscard]] region region_of(const neighbour& other) const {
    return {buffer_.data() + other.offset, other.bytes, is_on_gpu_ ? gpu : nullptr,
            buffer_.alloc()};
  }

  const std::shared_ptr<group> ranks;
  const std::uint32_t context;
  const cuda_context* gpu = nullptr;  ///< That of the first face on one, or else any.
  std::vector<neighbour> to;
  std::vector<neighbour> from;
  opaque_ptr<prepared_pieces> pack;  ///< Null if there is nothing to copy.
  opaque_ptr<prepared_pieces> unpack;
  owned_event packed;

 private:
  static constexpr std::size_t face_alignment = 16;
  static constexpr std::size_t message_alignment = 256;

  /// Gives the faces' offsets. What a rank sends itself is unpacked from where it was packed.
  std::vector<std::size_t> lay_out(std::span<const addressed_memory> faces,
                                   std::vector<neighbour>& messages,
                                   const neighbour* to_self = nullptr) {
    std::vector<std::size_t> offsets;
    for (const addressed_memory& face : faces) {
      if (messages.empty() || messages.back().rank != face.rank) {
        const bool is_own = to_self != nullptr && face.rank == to_self->rank;
        messages.push_back(
            {face.rank, is_own ? to_self->offset : round_up(bytes_, message_alignment)});
      }
      neighbour& last = messages.back();
      offsets.push_back(last.offset + last.bytes);
      last.bytes += round_up(face.memory.bytes(), face_alignment);
      bytes_ = std::max(bytes_, checked_bytes(last.offset + last.bytes, 1));
      longest_ = std::max(longest_, last.bytes);
      note_place_of(face.memory);
    }
    return offsets;
  }

  void note_place_of(const typed_memory& face) {
    if (gpu == nullptr && face.bytes() != 0) {
      gpu = locate(face.view.flat ? face.view.memory : face.view.footprint(face.element_size),
                   "face", nullptr)
                .gpu;
    }
  }

  /// A buffer that neighbours will map must have its pages to itself.
  void allocate() {
    is_on_gpu_ = gpu != nullptr;
    gpu = is_on_gpu_ ? &process().contexts.primary(gpu->device) : &process().contexts.any_primary();
    const std::size_t least = longest_ > limits::small_message ? limits::mapped_from : 1;
    buffer_ = storage{is_on_gpu_ ? allocate_on_device(std::max(bytes_, least), gpu->device)
                                 : allocate_pinned(bytes_, gpu->device)};
  }

  [[nodiscard]] opaque_ptr<prepared_pieces> prepare_batch(std::span<const addressed_memory> faces,
                                                          std::span<const std::size_t> offsets,
                                                          bool packs) const try {
    std::vector<pair_ref> pairs;
    for (const addressed_memory& face : faces) {
      const strided_ref& view = face.memory.view;
      const strided_ref room{part(offsets[pairs.size()], face.memory.bytes()), true};
      const strided_ref& dst = packs ? room : view;
      const strided_ref& src = packs ? view : room;
      pairs.push_back(view.flat ? pair_ref{{dst.memory, src.memory}}
                                : pair_ref{{}, {{dst, src, face.memory.element_size}}});
    }
    return prepare_pieces(pair_list{pairs.data(), pairs.size()}, {});
  } catch (const invalid_piece& cause) {
    const auto name = [&](std::size_t index) {
      return format("a face %s rank %d with tag %d", packs ? "to" : "from", faces[index].rank,
                    faces[index].tag);
    };
    const auto [kind, index, other, cause_length] = cause.found;
    if (kind != invalid_piece::fault::own) {
      throw_invalid_argument("%s overlaps %s; leave the corners out of one", name(index).c_str(),
                             name(other).c_str());
    }
    throw_invalid_argument("%s: %s", name(index).c_str(),
                           cause.what() + std::strlen(cause.what()) - cause_length);
  }

  std::size_t bytes_ = 0;
  std::size_t longest_ = 0;
  bool is_on_gpu_ = false;
  storage buffer_;
};

/// One step. Its messages all run to their ends whatever fails, so that no neighbour hangs.
class exchange_step final : public task {
 public:
  /// Queues the packing, unless the caller has a `failure` for the neighbours to hear of.
  exchange_step(std::shared_ptr<exchange_plan> shared, const stream_handle& stream,
                std::exception_ptr failure)
      : task{shared->ranks->why_no_thread == nullptr},
        plan_{std::move(shared)},
        failure_{std::move(failure)} {
    exchange_plan& plan = *plan_;
    attempt(failure_, [&] { pack(stream); });
    for (const exchange_plan::neighbour& each : plan.from) {
      messages_.push_back(
          std::make_shared<receiving>(plan.ranks, envelope{each.rank, 0, plan.context}));
      messages_.back()->take(plan.region_of(each), nullptr, cuda_priority_);
    }
    for (const exchange_plan::neighbour& each : plan.to) {
      messages_.push_back(
          std::make_shared<sending>(plan.ranks, envelope{each.rank, 0, plan.context}));
      operation& send = *messages_.back();
      attempt(failure_, [&] { send.take(plan.part(each.offset, each.bytes), "source", stream); });
      if (failure_) {
        send.take(plan.region_of(each), failure_, cuda_priority_);
      }
      if (each.bytes > limits::small_message) {
        send.allow_mapping();
      }
    }
  }

  void post() noexcept {
    for (const operation_ptr& each : messages_) {
      each->post();
    }
  }

  bool advance() noexcept override {
    if (const std::unique_lock lock{mutex_, std::try_to_lock}; lock && !finished_) {
      const std::span all{messages_};
      const bool has_sent = advance_all(all.subspan(plan_->from.size()));
      const bool has_received = advance_all(all.first(plan_->from.size()));
      if (has_received && has_unpacked() && has_sent) {
        collect(all, failure_);
        unpacking_.reset();
        messages_.clear();
        finished_ = true;
      }
    }
    return finished_;
  }

  /// Afterwards it leaves the caller's memory alone, and only finishes its messages.
  void abandon() noexcept {
    const std::lock_guard lock{mutex_};
    if (!finished_) {
      unpacking_.reset();
      is_abandoned_ = true;
    }
  }

  /// Once it has finished.
  [[nodiscard]] const std::exception_ptr& failure() const noexcept { return failure_; }

 private:
  void pack(const stream_handle& stream) {
    const stream_scope caller{stream};
    require_no_capture(*caller);
    cuda_priority_ = caller->cuda_priority();
    if (plan_->pack.get() != nullptr) {
      copy_pieces(*plan_->pack.get(), {&stream, {}});
    }
    if (!plan_->packed || &plan_->packed.context() != &caller->context->context_for_events()) {
      plan_->packed = make_event(*caller->context);
    }
    caller->record(plan_->packed);
    is_packing_ = true;
  }

  /// It runs on a private stream, so that it need not wait for work that was queued after `start`.
  [[nodiscard]] bool has_unpacked() noexcept {
    collect(std::span{messages_}.first(plan_->from.size()), failure_);
    if (is_packing_ && !is_abandoned_) {  // Also after a failure: the next step packs there too.
      const CUresult packed = query(plan_->packed);
      if (packed == CUDA_ERROR_NOT_READY) {
        return false;
      }
      is_packing_ = false;
      attempt(failure_, [&] { check(packed, "cuEventQuery"); });
    }
    bool done = is_abandoned_;
    attempt(failure_, [&] {
      if (done) {
        return;
      }
      if (!unpacking_ && plan_->unpack.get() != nullptr) {
        unpacking_.emplace(*plan_->gpu, 0, cuda_priority_);
        unpacking_->run(0, unpacking_->stream(), [&](const resolved_stream& on) {
          const stream_handle stream{on.handle, on.context};
          copy_pieces(*plan_->unpack.get(), {&stream, {}});
        });
        pending().note_step();
      }
      done = !unpacking_ || unpacking_->has_passed(0);
    });
    return done || failure_;
  }

  const std::shared_ptr<exchange_plan> plan_;
  std::mutex mutex_;
  std::vector<operation_ptr> messages_;  ///< The receives, and then the sends.
  std::optional<staging_stream> unpacking_;
  std::exception_ptr failure_;
  int cuda_priority_ = 0;
  bool is_packing_ = false;
  bool is_abandoned_ = false;
};

/// Collective.
[[nodiscard, gnu::cold]] inline std::shared_ptr<exchange_plan> plan_exchange(
    const std::shared_ptr<group>& ranks, const exchange_args& faces) try {
  participant self{
      ranks, {.what = preparing_exchange, .element_size = 1, .failure = faces.failure}, {}};
  const mpi_context scope;
  std::vector<addressed_memory> sends;
  std::vector<addressed_memory> receives;
  attempt(self.failure, [&] {
    sends = in_message_order(*ranks, faces.sends, "destination of a face");
    receives = in_message_order(*ranks, faces.receives, "source of a face");
    for (const addressed_memory& each : sends) {
      static_cast<void>(each.memory.bytes());  // It may overflow.
    }
  });
  static_cast<void>(agree(self, {}));
  const std::uint32_t context = ++ranks->last_context;
  const auto coming = learn_of_sends(*ranks, sends);
  std::shared_ptr<exchange_plan> plan;
  attempt(self.failure, [&] {
    require_matching_faces(*ranks, receives, coming);
    plan = std::make_shared<exchange_plan>(ranks, context, sends, receives);
  });
  agree_on_success(self);
  return plan;
} catch (const error&) {
  rethrow_from("preparing an exchange");
}

}  // namespace GPUFERRY_NAMESPACE::detail::mpi_impl
