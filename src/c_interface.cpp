// The functions of gpuferry.h. Each turns its arguments into those of the C++ library, and
// exceptions into a status.
#include <gpuferry/gpuferry.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdio>
#include <cstring>
#include <exception>
#include <new>
#include <span>
#include <string>
#include <vector>

#include <gpuferry/gpuferry.hpp>

namespace {

namespace gf = gpuferry;
using gf::detail::memory_ref;
using gf::detail::request;
using gf::detail::throw_invalid_argument;

static_assert(GPUFERRY_PATH_MULTIPATH == static_cast<int>(gf::path::multipath) &&
              GPUFERRY_KERNELS_PREFER == static_cast<int>(gf::kernels::prefer) &&
              GPUFERRY_ENGINE_WORKERS == static_cast<int>(gf::engine::workers) &&
              GPUFERRY_PEER_OFF == static_cast<int>(gf::peer_mode::off));

/// Plain characters, so that reporting an error allocates nothing, and works while a thread exits.
using text = std::array<char, 1024>;
thread_local text last_error;
thread_local text last_reason;

const char* store(text& into, const char* message) noexcept {
  static_cast<void>(std::snprintf(into.data(), into.size(), "%s", message));
  return into.data();
}

template <class Call>
gpuferry_status guarded(Call call) {
  const auto fail = [](gpuferry_status status, const std::exception& cause) {
    store(last_error, cause.what());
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
  } catch (const std::bad_alloc&) {
    store(last_error, "gpuferry: the host ran out of memory");
    return GPUFERRY_ERROR_OUT_OF_MEMORY;
  } catch (const std::exception& cause) {
    return fail(GPUFERRY_ERROR_SYSTEM, cause);
  }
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
  return {data, count};
}

/// How many bytes of a structure both the caller and this library know.
template <class Struct>
std::size_t known_size(const Struct* given, const char* name) {
  constexpr std::size_t largest = 4096;
  if (given == nullptr) {
    throw_invalid_argument("gpuferry: %s is a null pointer", name);
  }
  if (const std::size_t size = given->struct_size;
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

int at_most(int value, int last, const char* name) {
  if (value < 0 || value > last) {
    throw_invalid_argument("gpuferry: %d is not a %s", value, name);
  }
  return value;
}

gf::copy_options options_from(const gpuferry_options* given) {
  constexpr std::array priorities{gf::priority::normal, gf::priority::background,
                                  gf::priority::urgent};
  const gpuferry_options own = given != nullptr ? read(given, "options") : gpuferry_options{};
  return {
      static_cast<gf::path>(at_most(own.path, GPUFERRY_PATH_MULTIPATH, "gpuferry_path")),
      at_most(own.pageable, GPUFERRY_PAGEABLE_ASYNC, "gpuferry_pageable") != 0
          ? gf::pageable::async
          : gf::pageable::blocking,
      static_cast<gf::kernels>(at_most(own.kernels, GPUFERRY_KERNELS_PREFER, "gpuferry_kernels")),
      priorities[static_cast<std::size_t>(
          at_most(own.priority, GPUFERRY_PRIORITY_URGENT, "gpuferry_priority"))]};
}

gf::detail::stream_handle handle_of(cudaStream_t stream) {
  return gf::detail::stream_handle::from(stream, gf::detail::null_stream::legacy);
}

memory_ref memory_at(const void* data, std::size_t bytes) {
  return {static_cast<std::byte*>(const_cast<void*>(data)), gf::detail::checked_bytes(bytes, 1)};
}

// Each of these gives a function that copies or explains, as the request says.

auto flat(void* dst, const void* src, std::size_t bytes) {
  return [=](const request& call) {
    gf::detail::copy_flat({memory_at(dst, bytes), memory_at(src, bytes)}, call);
  };
}

auto batch(void* const* dsts, const void* const* srcs, const std::size_t* sizes,
           std::size_t count) {
  return [=](const request& call) {
    const std::span to = readable(dsts, count, "dsts");
    const std::span from = readable(srcs, count, "srcs");
    std::vector<gf::detail::pair_ref> pairs;
    pairs.reserve(count);
    for (const std::size_t bytes : readable(sizes, count, "sizes")) {
      pairs.push_back({{memory_at(to[pairs.size()], bytes), memory_at(from[pairs.size()], bytes)}});
    }
    gf::detail::copy_pieces(gf::detail::pair_list{pairs.data(), count}, call);
  };
}

gf::detail::blocks_ref layers_of(const gpuferry_blocks& side) {
  const std::size_t stride = side.stride != 0 ? side.stride : side.block_bytes;
  const std::size_t bytes =
      side.block_count == 0 || stride == 0
          ? 0
          : gf::detail::checked_bytes(side.block_count - 1, stride) + side.block_bytes;
  std::vector<memory_ref> operands;
  for (const void* const layer : readable(side.layers, side.layer_count, "layers")) {
    operands.push_back(memory_at(layer, bytes));
  }
  return gf::detail::blocks_ref::of(std::move(operands), 1, side.block_bytes, stride, 0, 0);
}

gf::detail::id_list ids_of(const gpuferry_blocks& side, std::size_t pairs) {
  if (side.id_bytes != 4 && side.id_bytes != 8) {
    throw_invalid_argument("gpuferry: id_bytes is %zu, but must be 4 or 8", side.id_bytes);
  }
  if (gf::detail::address_of(side.ids) % side.id_bytes != 0) {
    throw_invalid_argument("gpuferry: the ids at %p are not aligned to their %zu bytes", side.ids,
                           side.id_bytes);
  }
  return {memory_at(side.ids, gf::detail::checked_bytes(pairs, side.id_bytes)), side.id_bytes,
          true};
}

auto blocks(const gpuferry_blocks* dst, const gpuferry_blocks* src, std::size_t pairs) {
  return [=](const request& call) {
    const gpuferry_blocks to = read(dst, "dst");
    const gpuferry_blocks from = read(src, "src");
    gf::detail::copy_layers(
        {layers_of(to), layers_of(from), ids_of(to, pairs), ids_of(from, pairs)}, call);
  };
}

auto strided(void* dst, const std::ptrdiff_t* dst_strides, const void* src,
             const std::ptrdiff_t* src_strides, const std::size_t* extents, std::size_t rank,
             std::size_t element_bytes) {
  return [=](const request& call) {
    if (element_bytes == 0) {
      throw_invalid_argument("gpuferry: element_bytes is 0, but must be at least 1");
    }
    const std::span shape = readable(extents, rank, "extents");
    const auto view = [&](const void* first, const std::ptrdiff_t* strides, const char* name) {
      return gf::detail::strided_ref::of(memory_at(first, 0), shape,
                                         readable(strides, strides != nullptr ? rank : 0, name), 1,
                                         element_bytes);
    };
    gf::detail::copy_strided({view(dst, dst_strides, "dst_strides"),
                              view(src, src_strides, "src_strides"), element_bytes},
                             call);
  };
}

template <class Submit>
gpuferry_status copy(Submit submit, cudaStream_t stream, const gpuferry_options* options) {
  return guarded([&] {
    const gf::detail::stream_handle handle = handle_of(stream);
    submit(request{&handle, options_from(options)});
  });
}

template <class Submit>
gpuferry_status explain(Submit submit, cudaStream_t stream, const gpuferry_options* options,
                        gpuferry_route* route) {
  return guarded([&] {
    const gf::detail::stream_handle handle = handle_of(stream);
    const gf::route found = gf::detail::explained(&handle, options_from(options), submit);
    write(route, "route",
          {0, static_cast<int>(found.path), static_cast<int>(found.engine),
           found.blocks_caller ? 1 : 0, found.sms, store(last_reason, found.reason.c_str())});
  });
}

gpuferry_settings current_settings() {
  const gf::settings now = gf::current_settings();
  gpuferry_settings made{0,
                         static_cast<int>(now.peer),
                         now.host_threads,
                         now.pinned_budget,
                         now.pinned_cache,
                         now.log_routes ? 1 : 0,
                         now.fork_pinned_buffers ? 1 : 0,
                         now.release_threshold,
                         static_cast<int>(now.kernels),
                         now.max_sms,
                         {}};
  for (std::size_t cpu = 0; cpu < now.host_cpus.size(); ++cpu) {
    made.host_cpus[cpu / 64] |= std::uint64_t{now.host_cpus[cpu] ? 1U : 0U} << cpu % 64;
  }
  return made;
}

}  // namespace

gpuferry_status gpuferry_copy(void* dst, const void* src, size_t bytes, cudaStream_t stream,
                              const gpuferry_options* options) {
  return copy(flat(dst, src, bytes), stream, options);
}

gpuferry_status gpuferry_copy_batch(void* const* dsts, const void* const* srcs, const size_t* sizes,
                                    size_t count, cudaStream_t stream,
                                    const gpuferry_options* options) {
  return copy(batch(dsts, srcs, sizes, count), stream, options);
}

gpuferry_status gpuferry_copy_blocks(const gpuferry_blocks* dst, const gpuferry_blocks* src,
                                     size_t pairs, cudaStream_t stream,
                                     const gpuferry_options* options) {
  return copy(blocks(dst, src, pairs), stream, options);
}

gpuferry_status gpuferry_copy_strided(void* dst, const ptrdiff_t* dst_strides, const void* src,
                                      const ptrdiff_t* src_strides, const size_t* extents,
                                      size_t rank, size_t element_bytes, cudaStream_t stream,
                                      const gpuferry_options* options) {
  return copy(strided(dst, dst_strides, src, src_strides, extents, rank, element_bytes), stream,
              options);
}

gpuferry_status gpuferry_explain(void* dst, const void* src, size_t bytes, cudaStream_t stream,
                                 const gpuferry_options* options, gpuferry_route* route) {
  return explain(flat(dst, src, bytes), stream, options, route);
}

gpuferry_status gpuferry_explain_batch(void* const* dsts, const void* const* srcs,
                                       const size_t* sizes, size_t count, cudaStream_t stream,
                                       const gpuferry_options* options, gpuferry_route* route) {
  return explain(batch(dsts, srcs, sizes, count), stream, options, route);
}

gpuferry_status gpuferry_explain_blocks(const gpuferry_blocks* dst, const gpuferry_blocks* src,
                                        size_t pairs, cudaStream_t stream,
                                        const gpuferry_options* options, gpuferry_route* route) {
  return explain(blocks(dst, src, pairs), stream, options, route);
}

gpuferry_status gpuferry_explain_strided(void* dst, const ptrdiff_t* dst_strides, const void* src,
                                         const ptrdiff_t* src_strides, const size_t* extents,
                                         size_t rank, size_t element_bytes, cudaStream_t stream,
                                         const gpuferry_options* options, gpuferry_route* route) {
  return explain(strided(dst, dst_strides, src, src_strides, extents, rank, element_bytes), stream,
                 options, route);
}

gpuferry_status gpuferry_synchronize(cudaStream_t stream) {
  return guarded([&] { gf::detail::synchronize_stream(handle_of(stream)); });
}

gpuferry_status gpuferry_alloc_pinned(void** pointer, size_t bytes) {
  return guarded([&] {
    if (pointer == nullptr) {
      throw_invalid_argument("gpuferry: pointer is a null pointer");
    }
    *pointer = nullptr;
    *pointer = gf::pinned_allocator<std::byte>{}.allocate(bytes);
  });
}

gpuferry_status gpuferry_free_pinned(void* pointer) {
  return guarded([&] {
    if (pointer != nullptr && !gf::detail::is_pinned_allocation(pointer)) {
      throw_invalid_argument("gpuferry: %p is not from gpuferry_alloc_pinned, or has been freed",
                             pointer);
    }
    gf::detail::retire_pinned_at(pointer);
  });
}

gpuferry_status gpuferry_get_settings(gpuferry_settings* settings) {
  return guarded([&] { write(settings, "settings", current_settings()); });
}

gpuferry_status gpuferry_set_settings(const gpuferry_settings* settings) {
  return guarded([&] {
    const gpuferry_settings given = read(settings, "settings", current_settings());
    gf::settings chosen{
        static_cast<gf::peer_mode>(at_most(given.peer, GPUFERRY_PEER_OFF, "gpuferry_peer_mode")),
        given.host_threads,
        given.pinned_budget,
        given.pinned_cache,
        given.log_routes != 0,
        given.fork_pinned_buffers != 0,
        given.release_threshold,
        static_cast<gf::kernels>(
            at_most(given.kernels, GPUFERRY_KERNELS_PREFER, "gpuferry_kernels")),
        given.max_sms};
    for (std::size_t cpu = 0; cpu < chosen.host_cpus.size(); ++cpu) {
      chosen.host_cpus[cpu] = (given.host_cpus[cpu / 64] >> cpu % 64 & 1U) != 0;
    }
    gf::configure(chosen);
  });
}

gpuferry_status gpuferry_load_kernels(int device) {
  return guarded([&] {
    if (!gf::load_kernels(gf::device{device})) {
      throw gf::cuda_error{
          cudaErrorInvalidPtx,
          "gpuferry: the copy kernels could not be loaded, so copies will do without them"};
    }
  });
}

gpuferry_status gpuferry_trim() { return guarded(gf::trim); }

int gpuferry_version() { return GPUFERRY_VERSION; }

const char* gpuferry_last_error() { return last_error.data(); }
