// The functions of gpuferry.h. Each turns its arguments into those of the C++ library.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include "c_arguments.hpp"
#include "c_compressed.hpp"

namespace {

using namespace gpuferry_c;  // NOLINT(google-build-using-namespace)

thread_local text last_error;
thread_local text last_reason;

std::span<std::byte> bytes_at(void* data, std::size_t bytes) {
  return {static_cast<std::byte*>(data), bytes};
}

std::span<const std::byte> bytes_at(const void* data, std::size_t bytes) {
  return {static_cast<const std::byte*>(data), bytes};
}

void copy_compressed(const gf::detail::endpoints& both, cudaStream_t stream,
                     const gpuferry_options* options) {
  const gf::detail::stream_handle handle = gf::detail::handle_of(stream_from(stream));
  gf::detail::copy_compressed(both, {&handle, options_from(options)});
}

std::vector<gf::copy_pair> pairs_from(void* const* dsts, const void* const* srcs,
                                      const std::size_t* sizes, std::size_t count) {
  const std::span to = readable(dsts, checked(count, max_entries, "count"), "dsts");
  const std::span from = readable(srcs, count, "srcs");
  std::vector<gf::copy_pair> pairs;
  pairs.reserve(count);
  for (const std::size_t bytes : readable(sizes, count, "sizes")) {
    const std::size_t index = pairs.size();
    if (bytes > max_bytes) {
      throw_invalid_argument("gpuferry: sizes[%zu] is %td, but must not be negative", index,
                             static_cast<std::ptrdiff_t>(bytes));
    }
    pairs.emplace_back(bytes_at(to[index], bytes), bytes_at(from[index], bytes));
  }
  return pairs;
}

gf::block_span<std::byte> layers_from(const gpuferry_blocks& side) {
  const std::size_t size = checked(side.block_bytes, max_bytes, "block_bytes");
  const std::size_t stride = side.stride != 0 ? checked(side.stride, max_bytes, "stride") : size;
  const std::size_t count = checked(
      side.block_count, max_bytes / std::max({stride, size, std::size_t{1}}), "block_count");
  std::vector<std::span<std::byte>> layers;
  for (void* const layer :
       readable(side.layers, checked(side.layer_count, max_entries, "layer_count"), "layers")) {
    layers.push_back(bytes_at(layer, count == 0 ? 0 : (count - 1) * stride + size));
  }
  return gf::blocks(layers, {.size = size, .stride = stride});
}

using id_span = std::variant<std::span<const std::int32_t>, std::span<const std::int64_t>>;

id_span ids_from(const gpuferry_blocks& side, std::size_t pairs) {
  if (side.id_bytes != 4 && side.id_bytes != 8) {
    throw_invalid_argument("gpuferry: id_bytes is %zu, but must be 4 or 8", side.id_bytes);
  }
  if (reinterpret_cast<std::uintptr_t>(side.ids) % side.id_bytes != 0) {
    throw_invalid_argument("gpuferry: the ids at %p are not aligned to their %zu bytes", side.ids,
                           side.id_bytes);
  }
  require_mapped(side.ids, pairs, side.id_bytes, "ids");
  if (side.id_bytes == 4) {
    return std::span{static_cast<const std::int32_t*>(side.ids), pairs};
  }
  return std::span{static_cast<const std::int64_t*>(side.ids), pairs};
}

/// Gives `call` the two sides of `copy_blocks`, and then their ids.
template <class Call>
void with_blocks(const gpuferry_blocks* dst, const gpuferry_blocks* src, std::size_t pairs,
                 Call call) {
  const auto side_from = [count = checked(pairs, max_entries, "pairs")](
                             const gpuferry_blocks* given, const char* name) {
    const gpuferry_blocks side = read(given, name);
    try {
      return std::pair{layers_from(side), ids_from(side, count)};
    } catch (const gf::invalid_argument& cause) {
      throw_invalid_argument("%s (in %s)", cause.what(), name);
    }
  };
  const auto to = side_from(dst, "dst");
  const auto from = side_from(src, "src");
  std::visit([&](auto dst_ids, auto src_ids) { call(to.first, from.first, dst_ids, src_ids); },
             to.second, from.second);
}

/// What the two sides of a strided copy have in common.
class strided_shape {
 public:
  strided_shape(const std::size_t* extents, std::size_t rank, std::size_t element_bytes)
      : extents_{readable(extents, checked(rank, max_rank, "rank"), "extents")},
        element_bytes_{checked(element_bytes, max_bytes, "element_bytes")} {
    if (element_bytes == 0) {
      throw_invalid_argument("gpuferry: element_bytes is 0, but must be at least 1");
    }
  }

  template <class Void>
  gf::basic_untyped_view<Void> view(Void* first, const std::ptrdiff_t* strides,
                                    const char* name) const {
    return {first, element_bytes_, extents_,
            readable(strides, strides != nullptr ? extents_.size() : 0, name)};
  }

 private:
  std::span<const std::size_t> extents_;
  std::size_t element_bytes_;
};

void write_route(gpuferry_route* route, const gf::route& found) {
  write(
      route, "route",
      {0, static_cast<int>(found.path), static_cast<int>(found.engine), found.blocks_caller ? 1 : 0,
       found.sms, store(last_reason.data(), found.reason.c_str()), found.compressed ? 1 : 0, 0});
}

gpuferry_settings settings_for_c(const gf::settings& now) {
  gpuferry_settings made{};
  made.peer = static_cast<int>(now.peer);
  made.host_threads = now.host_threads;
  made.pinned_budget = now.pinned_budget;
  made.pinned_cache = now.pinned_cache;
  made.log_routes = now.log_routes ? 1 : 0;
  made.reserved = 1;
  made.release_threshold = now.release_threshold;
  made.kernels = static_cast<int>(now.kernels);
  made.max_sms = now.max_sms;
  for (std::size_t cpu = 0; cpu < now.host_cpus.size(); ++cpu) {
    made.host_cpus[cpu / 64] |= std::uint64_t{now.host_cpus[cpu] ? 1U : 0U} << cpu % 64;
  }
  made.filled = 1;
  made.scratch_budget = now.scratch_budget;
  return made;
}

/// A structure that ends before `filled` shows it only by its values. Its program may have cleared
/// `reserved`, which it knows as a setting.
bool came_from_get_settings(const gpuferry_settings& given) {
  return given.filled != 0 && (given.reserved != 0 || given.pinned_budget != 0 ||
                               given.pinned_cache != 0 || given.release_threshold != 0);
}

/// Replaces the members of `chosen` that C has.
gf::settings settings_from(const gpuferry_settings& given, gf::settings chosen) {
  if (!came_from_get_settings(given)) {
    throw_invalid_argument(
        "gpuferry: GPUFERRY_INIT leaves all the settings 0; call gpuferry_get_settings first, and "
        "change those that you need");
  }
  chosen.peer =
      static_cast<gf::peer_mode>(at_most(given.peer, GPUFERRY_PEER_OFF, "gpuferry_peer_mode"));
  chosen.host_threads = given.host_threads;
  chosen.pinned_budget = given.pinned_budget;
  chosen.pinned_cache = given.pinned_cache;
  chosen.log_routes = given.log_routes != 0;
  chosen.release_threshold = given.release_threshold;
  chosen.kernels =
      static_cast<gf::kernels>(at_most(given.kernels, GPUFERRY_KERNELS_PREFER, "gpuferry_kernels"));
  chosen.max_sms = given.max_sms;
  chosen.scratch_budget = given.scratch_budget;
  for (std::size_t cpu = 0; cpu < chosen.host_cpus.size(); ++cpu) {
    chosen.host_cpus[cpu] = (given.host_cpus[cpu / 64] >> cpu % 64 & 1U) != 0;
  }
  return chosen;
}

}  // namespace

// Inlined throughout, so that a small copy pays nothing for the layers above the entry point.
[[gnu::flatten]] gpuferry_status gpuferry_copy(void* dst, const void* src, size_t bytes,
                                               cudaStream_t stream,
                                               const gpuferry_options* options) {
  return guarded([&] {
    const gf::detail::stream_handle handle = gf::detail::handle_of(stream_from(stream));
    gf::detail::submit_flat({memory_at(dst, bytes), memory_at(src, bytes)},
                            compressed_type_from(options), {&handle, options_from(options)});
  });
}

gpuferry_status gpuferry_copy_batch(void* const* dsts, const void* const* srcs, const size_t* sizes,
                                    size_t count, cudaStream_t stream,
                                    const gpuferry_options* options) {
  return guarded([&] {
    gf::copy_batch(pairs_from(dsts, srcs, sizes, count), stream_from(stream),
                   options_from(options));
  });
}

gpuferry_status gpuferry_copy_blocks(const gpuferry_blocks* dst, const gpuferry_blocks* src,
                                     size_t pairs, cudaStream_t stream,
                                     const gpuferry_options* options) {
  return guarded([&] {
    with_blocks(dst, src, pairs, [&](const auto&... operands) {
      gf::copy_blocks(operands..., stream_from(stream), options_from(options));
    });
  });
}

gpuferry_status gpuferry_copy_strided(void* dst, const ptrdiff_t* dst_strides, const void* src,
                                      const ptrdiff_t* src_strides, const size_t* extents,
                                      size_t rank, size_t element_bytes, cudaStream_t stream,
                                      const gpuferry_options* options) {
  return guarded([&] {
    const strided_shape shape{extents, rank, element_bytes};
    gf::copy(shape.view(dst, dst_strides, "dst_strides"),
             shape.view(src, src_strides, "src_strides"), stream_from(stream),
             options_from(options));
  });
}

gpuferry_status gpuferry_explain(void* dst, const void* src, size_t bytes, cudaStream_t stream,
                                 const gpuferry_options* options, gpuferry_route* route) {
  return guarded([&] {
    const gf::detail::stream_handle handle = gf::detail::handle_of(stream_from(stream));
    write_route(route, gf::detail::explained(&handle, options_from(options), [&](const auto& call) {
                  gf::detail::submit_flat({memory_at(dst, bytes), memory_at(src, bytes)},
                                          compressed_type_from(options), call);
                }));
  });
}

gpuferry_status gpuferry_explain_batch(void* const* dsts, const void* const* srcs,
                                       const size_t* sizes, size_t count, cudaStream_t stream,
                                       const gpuferry_options* options, gpuferry_route* route) {
  return guarded([&] {
    write_route(route, gf::explain_batch(pairs_from(dsts, srcs, sizes, count), stream_from(stream),
                                         options_from(options)));
  });
}

gpuferry_status gpuferry_explain_blocks(const gpuferry_blocks* dst, const gpuferry_blocks* src,
                                        size_t pairs, cudaStream_t stream,
                                        const gpuferry_options* options, gpuferry_route* route) {
  return guarded([&] {
    with_blocks(dst, src, pairs, [&](const auto&... operands) {
      write_route(route,
                  gf::explain_blocks(operands..., stream_from(stream), options_from(options)));
    });
  });
}

gpuferry_status gpuferry_explain_strided(void* dst, const ptrdiff_t* dst_strides, const void* src,
                                         const ptrdiff_t* src_strides, const size_t* extents,
                                         size_t rank, size_t element_bytes, cudaStream_t stream,
                                         const gpuferry_options* options, gpuferry_route* route) {
  return guarded([&] {
    const strided_shape shape{extents, rank, element_bytes};
    write_route(route, gf::explain(shape.view(dst, dst_strides, "dst_strides"),
                                   shape.view(src, src_strides, "src_strides"), stream_from(stream),
                                   options_from(options)));
  });
}

gpuferry_status gpuferry_synchronize(cudaStream_t stream) {
  return guarded([&] { stream_from(stream).synchronize(); });
}

gpuferry_status gpuferry_alloc_pinned(void** pointer, size_t bytes) {
  return guarded([&] {
    required(pointer, "pointer") = nullptr;
    *pointer = gf::pinned_allocator<std::byte>{}.allocate(checked(bytes, max_bytes, "bytes"));
  });
}

gpuferry_status gpuferry_free_pinned(void* pointer) {
  return guarded([&] {
    if (pointer != nullptr && !gf::detail::is_pinned_allocation(pointer)) {
      throw_invalid_argument("gpuferry: %p is not from gpuferry_alloc_pinned, or has been freed",
                             pointer);
    }
    gf::pinned_allocator<std::byte>{}.deallocate(static_cast<std::byte*>(pointer), 0);
  });
}

gpuferry_status gpuferry_alloc_compressed(gpuferry_compressed** buffer, size_t bytes, int type) {
  return guarded([&] {
    required(buffer, "buffer") = nullptr;
    if (type == 0) {
      throw_invalid_argument("gpuferry: 0 is not a gpuferry_float_type");
    }
    *buffer = new gpuferry_compressed{bytes, float_format_from(type)};
  });
}

gpuferry_status gpuferry_free_compressed(gpuferry_compressed* buffer) {
  return guarded([&] { gpuferry_compressed::free(buffer, "buffer"); });
}

gpuferry_status gpuferry_compress(gpuferry_compressed* dst, size_t offset, const void* src,
                                  size_t bytes, cudaStream_t stream,
                                  const gpuferry_options* options) {
  return guarded([&] {
    copy_compressed(
        {gpuferry_compressed::checked(dst, "dst").part(offset, bytes), memory_at(src, bytes)},
        stream, options);
  });
}

gpuferry_status gpuferry_decompress(void* dst, const gpuferry_compressed* src, size_t offset,
                                    size_t bytes, cudaStream_t stream,
                                    const gpuferry_options* options) {
  return guarded([&] {
    copy_compressed(
        {memory_at(dst, bytes), gpuferry_compressed::checked(src, "src").part(offset, bytes)},
        stream, options);
  });
}

gpuferry_status gpuferry_stored_bytes(const gpuferry_compressed* buffer, size_t* bytes) {
  return guarded([&] {
    required(bytes, "bytes") =
        gf::detail::stored_bytes_of(gpuferry_compressed::checked(buffer, "buffer").whole());
  });
}

gpuferry_status gpuferry_shrink_to_fit(gpuferry_compressed* buffer) {
  return guarded([&] {
    if (gf::detail::allocation* const memory =
            gpuferry_compressed::checked(buffer, "buffer").whole().owner) {
      gf::detail::shrink_compressed(*memory);
    }
  });
}

gpuferry_status gpuferry_get_settings(gpuferry_settings* settings) {
  return guarded([&] { write(settings, "settings", settings_for_c(gf::current_settings())); });
}

gpuferry_status gpuferry_set_settings(const gpuferry_settings* settings) {
  return guarded([&] {
    const gf::settings now = gf::current_settings();
    gf::configure(settings_from(read(settings, "settings", settings_for_c(now)), now));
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
