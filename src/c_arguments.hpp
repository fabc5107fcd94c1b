#pragma once

// What all the C functions share: checking their arguments, and turning exceptions into a status.

#include <gpuferry/gpuferry.h>

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <exception>
#include <new>
#include <span>

#include <gpuferry/gpuferry.hpp>
#include <gpuferry/mpi/types.hpp>

namespace gpuferry_c {

namespace gf = gpuferry;
using gf::detail::throw_invalid_argument;

static_assert(GPUFERRY_FLOAT32 == static_cast<int>(gf::detail::float_format::fp32) &&
              GPUFERRY_PATH_MULTIPATH == static_cast<int>(gf::path::multipath) &&
              GPUFERRY_PAGEABLE_SNAPSHOT == static_cast<int>(gf::pageable::snapshot) &&
              GPUFERRY_KERNELS_PREFER == static_cast<int>(gf::kernels::prefer) &&
              GPUFERRY_ENGINE_WORKERS == static_cast<int>(gf::engine::workers) &&
              GPUFERRY_PEER_OFF == static_cast<int>(gf::peer_mode::off));

/// Plain characters, so that reporting an error allocates nothing, and works while a thread exits.
using text = std::array<char, 1024>;

inline const char* store(char* into, const char* message) noexcept {
  static_cast<void>(std::snprintf(into, sizeof(text), "%s", message));
  return into;
}

/// It asks for the thread's `text`, since that may be in another shared library.
inline void store_error(const char* message) noexcept {
  store(const_cast<char*>(gpuferry_last_error()), message);
}

template <class Call>
gpuferry_status guarded(Call call) {
  const auto fail = [](gpuferry_status status, const std::exception& cause) {
    store_error(cause.what());
    return status;
  };
  try {
    call();
    return GPUFERRY_SUCCESS;
  } catch (const gf::invalid_argument& cause) {
    return fail(GPUFERRY_ERROR_INVALID_ARGUMENT, cause);
  } catch (const gf::out_of_memory& cause) {
    return fail(GPUFERRY_ERROR_OUT_OF_MEMORY, cause);
  } catch (const gf::cuda_error& cause) {
    return fail(GPUFERRY_ERROR_CUDA, cause);
  } catch (const gf::mpi::error& cause) {
    return fail(GPUFERRY_ERROR_MPI, cause);
  } catch (const std::bad_alloc&) {
    store_error("gpuferry: the host ran out of memory");
    return GPUFERRY_ERROR_OUT_OF_MEMORY;
  } catch (const std::exception& cause) {
    return fail(GPUFERRY_ERROR_SYSTEM, cause);
  }
}

inline constexpr std::size_t max_bytes = PTRDIFF_MAX;
inline constexpr std::size_t max_entries =
    INT32_MAX;  ///< Under every negative `int` taken as unsigned.
inline constexpr std::size_t max_rank = 64;

/// A size or a count. One that is over its limit has most likely been negative.
inline std::size_t checked(std::size_t value, std::size_t limit, const char* name) {
  if (value > limit) {
    throw_invalid_argument("gpuferry: %s is %td, but must be from 0 to %zu", name,
                           static_cast<std::ptrdiff_t>(value), limit);
  }
  return value;
}

inline gf::detail::memory_ref memory_at(const void* data, std::size_t bytes) {
  return {static_cast<std::byte*>(const_cast<void*>(data)), checked(bytes, max_bytes, "bytes")};
}

/// Throws if an array of the host's runs into addresses where nothing is mapped. Short ones are not
/// worth the system call.
inline void require_mapped(const void* data, std::size_t count, std::size_t entry_bytes,
                           const char* name) {
  constexpr std::size_t checked_from = 4096;
  if (count < checked_from) {
    return;
  }
  const auto start = reinterpret_cast<std::uintptr_t>(data);
  const std::size_t skipped = start % static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  // With MS_ASYNC, Linux only looks the range up.
  if (msync(reinterpret_cast<void*>(start - skipped), skipped + count * entry_bytes, MS_ASYNC) !=
          0 &&
      errno == ENOMEM && !gf::detail::is_device_only(data)) {
    throw_invalid_argument(
        "gpuferry: the array %s cannot have %zu entries, as its memory ends sooner", name, count);
  }
}

template <class T>
T& required(T* given, const char* name) {
  if (given == nullptr) {
    throw_invalid_argument("gpuferry: %s is a null pointer", name);
  }
  return *given;
}

/// An array that the host is going to read.
template <class T>
std::span<T> readable(T* data, std::size_t count, const char* name) {
  if (count != 0 && data == nullptr) {
    throw_invalid_argument("gpuferry: %s is a null pointer", name);
  }
  if (count != 0 && gf::detail::is_device_only(data)) {
    throw_invalid_argument("gpuferry: the array %s is on a GPU, but must be in host memory", name);
  }
  require_mapped(data, count, sizeof(T), name);
  return {data, count};
}

/// How many bytes of a structure both the caller and this library know.
template <class Struct>
std::size_t known_size(const Struct* given, const char* name) {
  constexpr std::size_t largest = 4096;
  if (const std::size_t size = required(given, name).struct_size;
      size < sizeof size || size > largest || size % sizeof(int) != 0) {
    throw_invalid_argument(
        "gpuferry: the struct_size of %s is %zu; start the structure from GPUFERRY_INIT", name,
        size);
  }
  return std::min(given->struct_size, sizeof(Struct));
}

/// Members that an older caller lacks are taken from `defaults`. Those of a newer one must be zero.
template <class Struct>
Struct read(const Struct* given, const char* name, Struct defaults = {}) {
  const std::size_t known = known_size(given, name);
  const auto* const bytes = reinterpret_cast<const char*>(given);
  if (std::any_of(bytes + known, bytes + given->struct_size, [](char each) { return each != 0; })) {
    throw_invalid_argument(
        "gpuferry: %s sets a member that version %d of the library does not have", name,
        GPUFERRY_VERSION);
  }
  std::memcpy(&defaults, given, known);
  return defaults;
}

template <class Struct>
void write(Struct* into, const char* name, Struct value) {
  const std::size_t known = known_size(into, name);
  value.struct_size = into->struct_size;
  std::memcpy(into, &value, known);
}

inline int at_most(int value, int last, const char* name) {
  if (value < 0 || value > last) {
    throw_invalid_argument("gpuferry: %d is not a %s", value, name);
  }
  return value;
}

inline gf::detail::float_format float_format_from(int type) {
  return static_cast<gf::detail::float_format>(
      at_most(type, GPUFERRY_FLOAT32, "gpuferry_float_type"));
}

inline gf::detail::float_format compressed_type_from(const gpuferry_options* given) {
  return float_format_from(given != nullptr ? read(given, "options").compress_as : 0);
}

inline gf::copy_options options_from(const gpuferry_options* given) {
  constexpr std::array priorities{gf::priority::normal, gf::priority::background,
                                  gf::priority::urgent};
  const gpuferry_options own = given != nullptr ? read(given, "options") : gpuferry_options{};
  return {
      static_cast<gf::path>(at_most(own.path, GPUFERRY_PATH_MULTIPATH, "gpuferry_path")),
      static_cast<gf::pageable>(
          at_most(own.pageable, GPUFERRY_PAGEABLE_SNAPSHOT, "gpuferry_pageable")),
      static_cast<gf::kernels>(at_most(own.kernels, GPUFERRY_KERNELS_PREFER, "gpuferry_kernels")),
      priorities[static_cast<std::size_t>(
          at_most(own.priority, GPUFERRY_PRIORITY_URGENT, "gpuferry_priority"))],
      float_format_from(own.compress_as) != gf::detail::float_format::none
          ? gf::compression::lossless
          : gf::compression::none};
}

/// Stream 0 is the legacy one, whatever flags this file is compiled with.
inline gf::stream_ref stream_from(cudaStream_t stream) {
  return stream != nullptr ? stream : cudaStreamLegacy;
}

}  // namespace gpuferry_c
