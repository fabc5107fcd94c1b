#pragma once

#include <memory>

#include <gpuferry/detail/mpi/progress.hpp>

namespace gpuferry::detail::mpi_impl {

/// Collective over `given`, once it has been found fit.
[[nodiscard, gnu::cold, gnu::noinline]] inline std::shared_ptr<group> create_group(
    MPI_Comm given, const mpi::options& chosen) {
  require_running();
  if (given == MPI_COMM_NULL) {
    throw_invalid_argument("gpuferry: a communicator cannot be made from MPI_COMM_NULL");
  }
  int joins_two_groups = 0;
  check_mpi(MPI_Comm_test_inter(given, &joins_two_groups), "MPI_Comm_test_inter");
  if (joins_two_groups != 0) {
    throw_invalid_argument(
        "gpuferry: intercommunicators are not supported; use MPI_Intercomm_merge");
  }
  // Making a group blocks in MPI, and another rank may need this one's operations to get here.
  message arrival;
  check_mpi(MPI_Ibarrier(given, arrival.request()), "MPI_Ibarrier");
  advance_until([&] { return arrival.done(); });
  return std::make_shared<group>(given, chosen);
}

}  // namespace gpuferry::detail::mpi_impl
