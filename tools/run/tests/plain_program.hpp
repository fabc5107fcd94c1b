#pragma once

// These tests call the driver as a runtime does. They run alone, under gpuferry-run and under its
// profiler, and all that they can see must be the same. Only the library's log may differ.

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <string>

#include <cudaTypedefs.h>

#include <gpuferry/detail/host/cpus.hpp>

#include "support/all.hpp"

namespace gpuferry_test {

template <class Function>
Function* looked_up(const char* name, int version = 12000, cuuint64_t flags = 0) {
  static const auto look_up = reinterpret_cast<PFN_cuGetProcAddress_v12000>(
      dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuGetProcAddress_v2"));
  void* function = nullptr;
  must(look_up(name, &function, version, flags, nullptr));
  return reinterpret_cast<Function*>(function);
}

#define CU(function) ::gpuferry_test::looked_up<decltype(function)>(#function)
#define CU_PER_THREAD(function)                                    \
  ::gpuferry_test::looked_up<decltype(function)>(#function, 12000, \
                                                 CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM)

inline bool is_accelerated() {
  return dlsym(RTLD_DEFAULT, "gpuferry_run_look_past") != nullptr &&
         std::getenv("GPUFERRY_RUN_PROFILE") == nullptr;
}

/// What the call writes to standard error.
template <class Call>
std::string log_of(Call call) {
  struct redirection {
    int file = memfd_create("log", 0);
    int before = dup(STDERR_FILENO);
    int done = dup2(file, STDERR_FILENO);
    ~redirection() {
      dup2(before, STDERR_FILENO);
      close(before);
      close(file);
    }
  } const errors;
  call();
  std::string text(4096, '\0');
  text.resize(static_cast<std::size_t>(pread(errors.file, text.data(), text.size(), 0)));
  return text;
}

/// The call must succeed. Says whether the library has made it.
template <class Call>
bool is_taken(Call call) {
  return !log_of([&] { must(call()); }).empty();
}

#define CHECK_TAKEN(...) CHECK(is_taken([&] { return __VA_ARGS__; }) == is_accelerated())
#define CHECK_LEFT(...) CHECK_FALSE(is_taken([&] { return __VA_ARGS__; }))

inline CUdeviceptr at(const void* pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }

/// Memory from the driver's own calls, on the current GPU.
class plain_memory {
 public:
  plain_memory(kind where, const bytes& contents) : kind_{where}, host_{contents} {
    if (where == kind::device) {
      must(cudaMalloc(&data_, contents.size()));
    } else if (where == kind::pinned) {
      must(cudaMallocHost(&data_, contents.size()));
    } else if (where == kind::managed) {
      must(cudaMallocManaged(&data_, contents.size(), cudaMemAttachGlobal));
    }
    if (where != kind::pageable) {
      must(cudaMemcpy(data_, contents.data(), contents.size(), cudaMemcpyDefault));
      must(cudaStreamSynchronize(cudaStreamLegacy));
    }
  }
  plain_memory(const plain_memory&) = delete;
  plain_memory& operator=(const plain_memory&) = delete;
  ~plain_memory() {
    if (kind_ != kind::pageable)
      (void)(kind_ == kind::pinned ? cudaFreeHost(data_) : cudaFree(data_));
  }

  [[nodiscard]] byte* data() const { return static_cast<byte*>(data_); }
  [[nodiscard]] CUdeviceptr address() const { return at(data_); }

  /// It follows only the legacy stream.
  [[nodiscard]] bytes read() const {
    if (kind_ == kind::pageable || kind_ == kind::pinned) return {data(), data() + host_.size()};
    bytes found(host_.size());
    must(cudaMemcpy(found.data(), data_, found.size(), cudaMemcpyDefault));
    return found;
  }

 private:
  kind kind_;
  bytes host_;
  void* data_ = host_.data();
};

struct driver_stream {
  CUstream handle = nullptr;

  explicit driver_stream(unsigned flags = CU_STREAM_NON_BLOCKING) {
    must(CU(cuStreamCreate)(&handle, flags));
  }
  driver_stream(const driver_stream&) = delete;
  driver_stream& operator=(const driver_stream&) = delete;
  ~driver_stream() { (void)cudaStreamDestroy(handle); }

  void synchronize() const { must(cudaStreamSynchronize(handle)); }
};

inline constexpr std::size_t several_chunks = 5 * mib + 3;

/// Makes GPU 0 current, after enough pageable copies to have staging set up.
inline void start_on_gpu_0() {
  must(cudaSetDevice(0));
  static const bool once = [] {
    const bytes data(32 * mib);
    const plain_memory gpu{kind::device, data};
    log_of([&] {
      for (int turn = 0; turn < 4; ++turn)
        must(CU(cuMemcpyHtoD)(gpu.address(), data.data(), data.size()));
    });
    return true;
  }();
  (void)once;
}

#define NEED_STAGING()                                                                      \
  NEED(!on_machine("gh200") && gf::detail::usable_cpus(gf::detail::cpus_for_threads()) > 1, \
       "two CPUs, and a GPU that needs staging")

}  // namespace gpuferry_test
