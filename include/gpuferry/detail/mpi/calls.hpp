#pragma once

#include <dlfcn.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstddef>

#include <gpuferry/detail/base/errors.hpp>
#include <gpuferry/detail/host/process_phase.hpp>
#include <gpuferry/detail/mpi/mpi_entry_points.hpp>

/// Checked calls to MPI, and owners of its handles.
namespace GPUFERRY_NAMESPACE::detail::mpi_impl {

[[noreturn, gnu::cold, gnu::noinline]] inline void throw_mpi(int code, const char* call) {
  std::array<char, MPI_MAX_ERROR_STRING + 1> text{};
  int length = 0;
  MPI_Error_string(code, text.data(), &length);
  throw mpi::error{format("gpuferry: %s failed: %s", call, text.data())};
}

inline void check_mpi(int code, const char* call) {
  if (code != MPI_SUCCESS) [[unlikely]] {
    throw_mpi(code, call);
  }
}

[[nodiscard]] inline bool is_finalized() noexcept {
  int finalized = 0;
  MPI_Finalized(&finalized);
  return finalized != 0;
}

inline namespace shared_v1 {
/// The process that has made communicators. A child forked before CUDA started may use CUDA, but
/// never its parent's MPI.
[[gnu::visibility("default")]] inline std::atomic<pid_t> rank_process{0};
}  // namespace shared_v1

[[nodiscard]] inline bool is_forked() noexcept {
  return rank_process != 0 && rank_process != getpid();
}

/// Whether a destructor may call MPI. Unlike CUDA, MPI may well be finalized by a global's.
[[nodiscard]] inline bool may_call_mpi() noexcept { return !is_forked() && !is_finalized(); }

inline void require_not_finalized() {
  require_usable_process();
  if (is_finalized()) {
    throw mpi::error{"gpuferry: MPI has been finalized; communicate before MPI_Finalize"};
  }
}

inline void require_running() {
  int initialized = 0;
  MPI_Initialized(&initialized);
  if (initialized == 0) {
    throw mpi::error{"gpuferry: MPI is not initialized; call MPI_Init first"};
  }
  require_not_finalized();
}

/// Open MPI and MPICH have this query. An MPI without it is taken to need host memory.
[[nodiscard]] inline bool mpi_takes_device_pointers() {
  void* const query = dlsym(RTLD_DEFAULT, "MPIX_Query_cuda_support");
  if (query == nullptr || reinterpret_cast<int (*)()>(query)() != 1) {
    return false;
  }
  // Open MPI 4 answers from how it was built, even if its support is switched off.
  const auto is = [](const char* name, bool value) {
    const auto* const flag = static_cast<const bool*>(dlsym(RTLD_DEFAULT, name));
    return flag != nullptr && *flag == value;
  };
  return !is("opal_built_with_cuda_support", true) || !is("opal_cuda_support", false);
}

/// A communicator whose errors are returned rather than fatal.
class owned_comm {
 public:
  [[nodiscard]] static owned_comm duplicate(MPI_Comm original) {
    MPI_Comm made = MPI_COMM_NULL;
    check_mpi(MPI_Comm_dup(original, &made), "MPI_Comm_dup");
    return owned_comm{made};
  }

  [[nodiscard]] static owned_comm this_machine_of(MPI_Comm all) {
    MPI_Comm made = MPI_COMM_NULL;
    check_mpi(MPI_Comm_split_type(all, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &made),
              "MPI_Comm_split_type");
    return owned_comm{made};
  }

  owned_comm(const owned_comm&) = delete;
  owned_comm& operator=(const owned_comm&) = delete;

  ~owned_comm() {
    if (may_call_mpi()) {
      MPI_Comm_free(&comm_);
    }
  }

  [[nodiscard]] MPI_Comm get() const noexcept { return comm_; }

  [[nodiscard]] int rank() const { return ask(MPI_Comm_rank, "MPI_Comm_rank"); }
  [[nodiscard]] int size() const { return ask(MPI_Comm_size, "MPI_Comm_size"); }

 private:
  explicit owned_comm(MPI_Comm made) noexcept : comm_{made} {
    MPI_Comm_set_errhandler(comm_, MPI_ERRORS_RETURN);
  }

  int ask(int (*query)(MPI_Comm, int*), const char* name) const {
    int answer = 0;
    check_mpi(query(comm_, &answer), name);
    return answer;
  }

  MPI_Comm comm_;
};

/// Where a message goes to or comes from.
struct address {
  MPI_Comm comm = MPI_COMM_NULL;
  int rank = 0;
  int tag = 0;
};

/// One MPI request at a time. Sizes are under 2 GiB.
// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): requests end in done(), which it cannot see.
class message {
 public:
  void send(const void* data, std::size_t bytes, const address& to, bool until_matched = false) {
    const auto start = until_matched ? MPI_Issend : MPI_Isend;
    check_mpi(start(data, static_cast<int>(bytes), MPI_BYTE, to.rank, to.tag, to.comm, &request_),
              "MPI_Isend");
  }

  void receive(void* data, std::size_t bytes, const address& from) {
    check_mpi(MPI_Irecv(data, static_cast<int>(bytes), MPI_BYTE, from.rank, from.tag, from.comm,
                        &request_),
              "MPI_Irecv");
  }

  /// Also true if none was started.
  [[nodiscard]] bool done() {
    int complete = 1;
    if (request_ != MPI_REQUEST_NULL) {
      check_mpi(MPI_Test(&request_, &complete, &status_), "MPI_Test");
    }
    return complete != 0;
  }

  /// Takes back a receive. False if its message has arrived.
  [[nodiscard]] bool cancel() {
    int cancelled = 0;
    if (request_ != MPI_REQUEST_NULL) {
      check_mpi(MPI_Cancel(&request_), "MPI_Cancel");
      check_mpi(MPI_Wait(&request_, &status_), "MPI_Wait");
      check_mpi(MPI_Test_cancelled(&status_, &cancelled), "MPI_Test_cancelled");
    }
    return cancelled != 0;
  }

  /// Of a receive that is done.
  [[nodiscard]] std::size_t received_bytes() const {
    int count = 0;
    check_mpi(MPI_Get_count(&status_, MPI_BYTE, &count), "MPI_Get_count");
    return static_cast<std::size_t>(count);
  }

  [[nodiscard]] MPI_Request* request() noexcept { return &request_; }

 private:
  MPI_Request request_ = MPI_REQUEST_NULL;
  MPI_Status status_{};
};
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

}  // namespace GPUFERRY_NAMESPACE::detail::mpi_impl
