#pragma once

#include <cstddef>

#include <gpuferry/detail/mpi/calls.hpp>
#include <gpuferry/detail/reduce/combine.hpp>

namespace gpuferry::detail::mpi_impl {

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

}  // namespace gpuferry::detail::mpi_impl
