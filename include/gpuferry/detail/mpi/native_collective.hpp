#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>

#include <gpuferry/detail/mpi/participant.hpp>
#include <gpuferry/detail/mpi/reduce.hpp>

namespace GPUFERRY_NAMESPACE::detail::mpi_impl {

/// MPI_Allreduce in place on host memory, with the kernel's arithmetic. MPI's own operators serve
/// only for sums of wide integers: it has no 16-bit floats, leaves open which NaN a rank gets, and
/// some releases saturate narrow sums or compare unsigned numbers as signed.
class host_reduction {
 public:
  static void run(reduce_type type, reduce_op how, std::byte* data, std::size_t bytes,
                  MPI_Comm comm) {
    const host_reduction chosen{type, how};
    check_mpi(MPI_Allreduce(MPI_IN_PLACE, data, static_cast<int>(bytes / size_of(type)),
                            chosen.datatype(), chosen.operator_, comm),
              "MPI_Allreduce");
  }

  host_reduction(const host_reduction&) = delete;
  host_reduction& operator=(const host_reduction&) = delete;

 private:
  host_reduction(reduce_type type, reduce_op how) : type_{type} {
    if (how != reduce_op::sum || !is_integer(type) || size_of(type) < 4) {
      check_mpi(MPI_Op_create(function_for(type, how), 1, &operator_), "MPI_Op_create");
    }
  }

  ~host_reduction() {
    if (operator_ != MPI_SUM) {
      MPI_Op_free(&operator_);
    }
  }

  [[nodiscard]] MPI_Datatype datatype() const noexcept {
    if (size_of(type_) <= 2) {
      return size_of(type_) == 1 ? MPI_UINT8_T : MPI_UINT16_T;
    }
    return size_of(type_) == 4 ? MPI_UINT32_T : MPI_UINT64_T;
  }

  // MPI passes an operator no state, and may call it on any thread, so each case is a function.
  template <reduce_type Type, reduce_op How>
  // NOLINTNEXTLINE(readability-non-const-parameter): MPI's signature.
  static void apply(void* in, void* in_out, int* count, MPI_Datatype*) {
    auto* const result = static_cast<std::byte*>(in_out);
    reduce_on_host(Type, How, result, static_cast<const std::byte*>(in), result,
                   static_cast<std::size_t>(*count));
  }

  template <reduce_type Type = reduce_type::i8>
  static MPI_User_function* function_for(reduce_type type, reduce_op how) noexcept {
    if constexpr (Type != reduce_type::f64) {
      if (type != Type) {
        return function_for<static_cast<reduce_type>(static_cast<int>(Type) + 1)>(type, how);
      }
    }
    if (how == reduce_op::sum) {
      return apply<Type, reduce_op::sum>;
    }
    return how == reduce_op::min ? apply<Type, reduce_op::min> : apply<Type, reduce_op::max>;
  }

  reduce_type type_;
  MPI_Op operator_ = MPI_SUM;
};

/// A collective left to MPI's own, in place on the destination or on a copy in host memory. Only a
/// reduction takes more than one round.
class native_collective {
 public:
  explicit native_collective(participant& self) noexcept : self_{&self} {}

  native_collective(const native_collective&) = delete;
  native_collective& operator=(const native_collective&) = delete;

  ~native_collective() {
    if (staging_in_use_) {
      self_->synchronize();
    }
  }

  /// A reduction's operator may be the library's own, which needs host memory, and
  /// so does MPI_Alltoall in place. Within one machine,
  /// a ring chooses its transports better than MPI does.
  [[nodiscard]] static bool passes_pointer(const group& ranks, mpi::collective what,
                                           const region& dst) noexcept {
    if (what == mpi::collective::all_reduce || what == mpi::collective::all_to_all) {
      return dst.gpu == nullptr;
    }
    return ranks.spans_machines() ? ranks.can_pass(dst) : ranks.always_passes(dst);
  }

  /// Queues a small collective's download, which then overlaps the agreement.
  void start_early() {
    if (!self_->failure && self_->is_small() && stages()) {
      prepare_staging(self_->dst.bytes);
      load(0, self_->dst.bytes);
      loaded_ = true;
    }
  }

  void run(const capabilities& all) {
    participant& self = *self_;
    const std::size_t total = self.dst.bytes;
    const std::size_t round = std::min(
        total, all.passes_pointer ? limits::largest_mpi_message : limits::small_collective);
    if (!all.may_block) {
      await_all_streams(self);
    }
    if (stages() && !loaded_) {
      prepare_staging(round);
    }
    for (std::size_t offset = 0; offset < total; offset += round) {
      const std::size_t bytes = std::min(round, total - offset);
      if (!loaded_) {
        load(offset, bytes);
      }
      self.synchronize();
      call_mpi(workspace(offset, bytes));
      if (!is_root_of_broadcast()) {
        copy(self.dst.part(offset, bytes), workspace(offset, bytes));
      }
    }
    // A rank that failed has given MPI stale bytes. Asking now overlaps the upload.
    const int failed_rank = find_failed_rank(self);
    self.synchronize();
    staging_in_use_ = false;
    require_no_failure(self, failed_rank);
  }

 private:
  [[nodiscard]] bool stages() const noexcept {
    return !passes_pointer(*self_->ranks, self_->call.what, self_->dst);
  }

  [[nodiscard]] bool is_root_of_broadcast() const noexcept {
    return self_->call.what == mpi::collective::broadcast && self_->ranks->rank == self_->call.root;
  }

  void prepare_staging(std::size_t bytes) {
    attempt(self_->failure, [&] { pinned_.emplace(*self_->dst.gpu, bytes); });
    host_ = {bytes, pinned_ ? &*pinned_ : nullptr};
    staging_in_use_ = true;
  }

  [[nodiscard]] region workspace(std::size_t offset, std::size_t bytes) const noexcept {
    return stages() ? region{host_.at(0), bytes} : self_->dst.part(offset, bytes);
  }

  void copy(const region& to, const region& from) const noexcept {
    stages() && !host_.is_pageable() ? self_->stage(to, from) : self_->copy(to, from);
  }

  void load(std::size_t offset, std::size_t bytes) const noexcept {
    const participant& self = *self_;
    if (self.gathers()) {
      copy(workspace(offset, bytes).part(self.own_offset(), self.src.bytes), self.src);
    } else if (self.reduces() || self.transposes() || is_root_of_broadcast()) {
      copy(workspace(offset, bytes), self.src.part(offset, bytes));
    }
  }

  void call_mpi(const region& data) const {
    const collective_args& call = self_->call;
    const MPI_Comm comm = self_->ranks->traffic.get();
    if (self_->reduces()) {
      host_reduction::run(call.type, call.how, data.data, data.bytes, comm);
    } else if (self_->gathers()) {
      check_mpi(MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, data.data,
                              static_cast<int>(self_->src.bytes), MPI_BYTE, comm),
                "MPI_Allgather");
    } else if (self_->transposes()) {
      check_mpi(MPI_Alltoall(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, data.data,
                             static_cast<int>(data.bytes) / self_->ranks->size, MPI_BYTE, comm),
                "MPI_Alltoall");
    } else {
      check_mpi(MPI_Bcast(data.data, static_cast<int>(data.bytes), MPI_BYTE, call.root, comm),
                "MPI_Bcast");
    }
  }

  participant* self_;
  std::optional<staging_stream> pinned_;
  host_slots host_;
  bool loaded_ = false;
  bool staging_in_use_ = false;
};

}  // namespace GPUFERRY_NAMESPACE::detail::mpi_impl
