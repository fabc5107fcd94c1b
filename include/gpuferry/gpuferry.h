#ifndef GPUFERRY_GPUFERRY_H
#define GPUFERRY_GPUFERRY_H

/// \file
/// The C interface: gpuferry's copies on raw pointers, for C99, C++17 and whatever can call C.
///
/// Link `gpuferry::c`. Each function does what its C++ counterpart does, with the same guarantees,
/// on any kind of memory. All sizes and strides are in bytes. Any thread may call any function.
///
/// **Streams.** Stream 0 is always the legacy default stream; pass `cudaStreamPerThread` for the
/// other one.
///
/// **Lifetime.** Keep memory valid until its copy has completed on the stream, as with
/// `cudaMemcpyAsync`. Memory from `gpuferry_alloc_pinned` and compressed buffers may be freed
/// sooner.
///
/// **Errors.** No exception leaves a function. It returns a `gpuferry_status`, and a failure leaves
/// a message for `gpuferry_last_error` on the calling thread. A negative size or count is refused
/// with a message that names the argument. So is a list of more than `INT32_MAX` entries, and a
/// long one that runs into unmapped memory.
///
/// **Versions.** Each structure begins with its own size, and only ever grows at its end, so a
/// built program works with later versions of the library. Start each from `GPUFERRY_INIT`, even
/// one that a function fills in.

/* NOLINTBEGIN(modernize-*,readability-identifier-naming): this is C. */
#include <cuda_runtime_api.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

#ifdef __cplusplus
/// Initialises a structure: sets its `struct_size`, and zeroes the rest.
///
/// As in `gpuferry_options options = GPUFERRY_INIT(gpuferry_options);`, which gives the defaults.
#define GPUFERRY_INIT(type)         \
  ([] {                             \
    type made = {};                 \
    made.struct_size = sizeof made; \
    return made;                    \
  }())
#else
/// Initialises a structure: sets its `struct_size`, and zeroes the rest.
///
/// As in `gpuferry_options options = GPUFERRY_INIT(gpuferry_options);`, which gives the defaults.
#define GPUFERRY_INIT(type) \
  { .struct_size = sizeof(type) }
#endif

/// The result of a call. After a failure, `gpuferry_last_error` has the message.
typedef enum gpuferry_status {
  GPUFERRY_SUCCESS = 0,                 ///< The call succeeded.
  GPUFERRY_ERROR_INVALID_ARGUMENT = 1,  ///< An argument was bad, and nothing was queued.
  GPUFERRY_ERROR_OUT_OF_MEMORY = 2,     ///< Memory ran out, on a GPU or on the host.
  GPUFERRY_ERROR_CUDA = 3,              ///< CUDA failed, perhaps in earlier work.
  GPUFERRY_ERROR_SYSTEM = 4,            ///< Any other failure.
  GPUFERRY_ERROR_MPI = 5                ///< MPI, or another rank, has failed.
} gpuferry_status;

/// The path that a copy's bytes take. Forcing one that cannot be taken is an error.
enum gpuferry_path {
  GPUFERRY_PATH_AUTOMATIC = 0,    ///< The best path that works. Never reported in a route.
  GPUFERRY_PATH_LOCAL = 1,        ///< Within one GPU, or from host to host.
  GPUFERRY_PATH_PEER = 2,         ///< GPU to GPU over verified peer access.
  GPUFERRY_PATH_UVA = 3,          ///< One driver copy, as with `cudaMemcpyDefault`.
  GPUFERRY_PATH_HOST_STAGED = 4,  ///< In chunks through a pinned staging buffer.
  GPUFERRY_PATH_RELAY = 5,        ///< In chunks through a GPU that has a link to both.
  GPUFERRY_PATH_MULTIPATH = 6     ///< Split over several routes at once. Only when forced.
};

/// When a copy uses pageable host memory, and when the call returns.
enum gpuferry_pageable {
  /// In stream order. The call returns once it has finished with that memory.
  GPUFERRY_PAGEABLE_BLOCKING = 0,
  /// In stream order. The call returns at once: leave the memory alone until the copy has
  /// completed.
  GPUFERRY_PAGEABLE_ASYNC = 1,
  /// A source is read during the call, as by `cudaMemcpyAsync`, so earlier work on the stream must
  /// not write it. A download blocks.
  GPUFERRY_PAGEABLE_SNAPSHOT = 2
};

/// Whether a copy may run one of the library's kernels.
enum gpuferry_kernels {
  GPUFERRY_KERNELS_AUTOMATIC = 0,  ///< As the settings say; by default, where a kernel is faster.
  GPUFERRY_KERNELS_NEVER = 1,      ///< Keeps the library off the SMs.
  GPUFERRY_KERNELS_PREFER = 2      ///< Wherever a kernel can do the job.
};

/// How a copy shares a link with the copies of other streams.
enum gpuferry_priority {
  GPUFERRY_PRIORITY_NORMAL = 0,      ///< Queues for the copy engine as any CUDA copy does.
  GPUFERRY_PRIORITY_BACKGROUND = 1,  ///< Goes in chunks, and lets other copies in between.
  GPUFERRY_PRIORITY_URGENT = 2       ///< Runs as a kernel, so it does not queue behind copies.
};

/// What moves a copy's bytes.
enum gpuferry_engine {
  GPUFERRY_ENGINE_COPY_ENGINE = 0,  ///< The driver's own copies.
  GPUFERRY_ENGINE_KERNEL = 1,       ///< One of the library's kernels.
  GPUFERRY_ENGINE_WORKERS = 2       ///< CPU threads pack, unpack or copy the host's side.
};

/// Whether and how copies between GPUs use peer access.
enum gpuferry_peer_mode {
  GPUFERRY_PEER_VERIFY = 0,  ///< Use a link once it has carried test data intact.
  GPUFERRY_PEER_TRUST = 1,   ///< Use every link that CUDA enables, unchecked.
  GPUFERRY_PEER_OFF = 2      ///< Copies between GPUs go through the host.
};

/// The types of values that can be compressed.
enum gpuferry_float_type {
  GPUFERRY_BFLOAT16 = 1,  ///< `__nv_bfloat16`.
  GPUFERRY_FLOAT16 = 2,   ///< `__half`.
  GPUFERRY_FLOAT32 = 3    ///< `float`.
};

/// The options of one copy. A null pointer to them stands for the defaults.
typedef struct gpuferry_options {
  size_t struct_size;  ///< Set by `GPUFERRY_INIT`.
  int path;            ///< A `gpuferry_path`.
  int pageable;        ///< A `gpuferry_pageable`.
  int kernels;         ///< A `gpuferry_kernels`.
  int priority;        ///< A `gpuferry_priority`.
  /// 0, or the `gpuferry_float_type` of the data. That lets `gpuferry_copy` compress it without
  /// loss between GPUs, where that is faster.
  int compress_as;
  int reserved;  ///< Leave it 0.
} gpuferry_options;

/// How a copy would go, as the `gpuferry_explain` functions report it.
typedef struct gpuferry_route {
  size_t struct_size;  ///< Set by `GPUFERRY_INIT`.
  int path;            ///< A `gpuferry_path`.
  int engine;          ///< A `gpuferry_engine`.
  int blocks_caller;   ///< Whether the call may wait for the stream.
  unsigned sms;        ///< The most SMs that the library's kernels use.
  const char* reason;  ///< A sentence, valid until this thread explains another copy.
  int compressed;      ///< Whether the data crosses the link compressed.
  int reserved;        ///< Unused.
} gpuferry_route;

/// One side of `gpuferry_copy_blocks`. Block `i` of layer `l` starts at `layers[l] + i * stride`.
typedef struct gpuferry_blocks {
  size_t struct_size;   ///< Set by `GPUFERRY_INIT`.
  void* const* layers;  ///< The address of each layer, in an array in host memory.
  size_t layer_count;   ///< The number of layers.
  size_t block_count;   ///< The number of blocks in each layer.
  size_t block_bytes;   ///< The size of a block.
  size_t stride;        ///< From one block to the next. 0 stands for `block_bytes`.
  const void* ids;      ///< Block ids, on the host or on a GPU. A negative id skips its pair.
  size_t id_bytes;      ///< 4 for `int32_t` ids, or 8 for `int64_t`.
} gpuferry_blocks;

/// The settings of the process, with the meanings that they have in `gpuferry::settings`.
///
/// Get them with `gpuferry_get_settings`, change some, and pass them to `gpuferry_set_settings`.
typedef struct gpuferry_settings {
  size_t struct_size;        ///< Set by `GPUFERRY_INIT`.
  int peer;                  ///< A `gpuferry_peer_mode`.
  unsigned host_threads;     ///< Worker threads for pageable copies. 0 is automatic.
  size_t pinned_budget;      ///< The most pinned memory that staging may hold.
  size_t pinned_cache;       ///< The most freed pinned memory that is kept for reuse.
  int log_routes;            ///< Whether to print each copy's route to stderr.
  int reserved;              ///< Leave it as it is.
  size_t release_threshold;  ///< The most idle device memory to hold, or `SIZE_MAX`.
  int kernels;               ///< A `gpuferry_kernels`, for calls that leave theirs automatic.
  unsigned max_sms;          ///< The most SMs for one kernel. 0 is automatic.
  uint64_t host_cpus[16];    ///< The workers' CPUs: CPU `n` is bit `n % 64` of word `n / 64`.
  uint64_t filled;           ///< Set by `gpuferry_get_settings`. Leave it as it is.
  size_t scratch_budget;     ///< The most scratch memory on each GPU, or `SIZE_MAX`.
} gpuferry_settings;

/// Copies `bytes` from `src` to `dst`, as one operation on the stream.
///
/// The two ranges may be in any kinds of memory, and must not overlap. With pageable memory,
/// `options->pageable` decides when the call returns.
gpuferry_status gpuferry_copy(void* dst, const void* src, size_t bytes, cudaStream_t stream,
                              const gpuferry_options* options);

/// Copies `sizes[i]` bytes from `srcs[i]` to `dsts[i]` for each `i` below `count`, as one
/// operation.
///
/// The pieces are copied in any order, so a destination must overlap no other destination and no
/// source. The three arrays are in host memory, and may be reused on return.
gpuferry_status gpuferry_copy_batch(void* const* dsts, const void* const* srcs, const size_t* sizes,
                                    size_t count, cudaStream_t stream,
                                    const gpuferry_options* options);

/// Copies block `src->ids[i]` to block `dst->ids[i]` in every layer, for each `i` below `pairs`.
///
/// Ids on a GPU are read in stream order. A pair of them that is out of range, or writes another
/// pair's source, moves nothing. Once the kernel has run, the next copy or `gpuferry_synchronize`
/// on the stream reports that by failing, and queues nothing.
gpuferry_status gpuferry_copy_blocks(const gpuferry_blocks* dst, const gpuferry_blocks* src,
                                     size_t pairs, cudaStream_t stream,
                                     const gpuferry_options* options);

/// Copies an array of `rank` axes, at most 64, with any strides.
///
/// `dst` and `src` point to the element whose indices are all 0. Strides may be negative. Null
/// strides stand for a dense array whose last axis varies fastest.
gpuferry_status gpuferry_copy_strided(void* dst, const ptrdiff_t* dst_strides, const void* src,
                                      const ptrdiff_t* src_strides, const size_t* extents,
                                      size_t rank, size_t element_bytes, cudaStream_t stream,
                                      const gpuferry_options* options);

/// Fills `route` with how `gpuferry_copy` would go, and copies nothing.
///
/// It does all the set-up that the copy would, so it also serves as a warm-up.
gpuferry_status gpuferry_explain(void* dst, const void* src, size_t bytes, cudaStream_t stream,
                                 const gpuferry_options* options, gpuferry_route* route);

/// Explains `gpuferry_copy_batch`, as `gpuferry_explain` does a plain copy.
gpuferry_status gpuferry_explain_batch(void* const* dsts, const void* const* srcs,
                                       const size_t* sizes, size_t count, cudaStream_t stream,
                                       const gpuferry_options* options, gpuferry_route* route);

/// Explains `gpuferry_copy_blocks`, as `gpuferry_explain` does a plain copy.
gpuferry_status gpuferry_explain_blocks(const gpuferry_blocks* dst, const gpuferry_blocks* src,
                                        size_t pairs, cudaStream_t stream,
                                        const gpuferry_options* options, gpuferry_route* route);

/// Explains `gpuferry_copy_strided`, as `gpuferry_explain` does a plain copy.
gpuferry_status gpuferry_explain_strided(void* dst, const ptrdiff_t* dst_strides, const void* src,
                                         const ptrdiff_t* src_strides, const size_t* extents,
                                         size_t rank, size_t element_bytes, cudaStream_t stream,
                                         const gpuferry_options* options, gpuferry_route* route);

/// Waits for the stream, and reports a bad id of `gpuferry_copy_blocks` that no call has reported.
gpuferry_status gpuferry_synchronize(cudaStream_t stream);

/// Allocates pinned memory for use with any GPU.
///
/// For 0 bytes, or on failure, `*pointer` is null.
gpuferry_status gpuferry_alloc_pinned(void** pointer, size_t bytes);

/// Frees memory from `gpuferry_alloc_pinned` once gpuferry's copies of it have completed.
///
/// The call does not wait for them. `pointer` may be null.
gpuferry_status gpuferry_free_pinned(void* pointer);

/// Pinned memory that holds floating-point values, compressed without loss.
///
/// It is a `gpuferry::compressed_host_buffer`, but takes no part in batches. Its sizes and offsets
/// are in bytes of the values before compression.
typedef struct gpuferry_compressed gpuferry_compressed;

/// Allocates a compressed buffer for `bytes` of values whose `gpuferry_float_type` is `type`.
///
/// On failure, `*buffer` is null. The first buffer on a GPU loads kernels, which waits for that
/// GPU.
gpuferry_status gpuferry_alloc_compressed(gpuferry_compressed** buffer, size_t bytes, int type);

/// Frees a compressed buffer once its copies have completed.
///
/// The call does not wait for them. `buffer` may be null.
gpuferry_status gpuferry_free_compressed(gpuferry_compressed* buffer);

/// Compresses `bytes` of device memory into `dst` at `offset`, as one operation on the stream.
///
/// That part of the buffer starts at a multiple of 1,024 values, and ends at such a multiple or at
/// the buffer's end.
gpuferry_status gpuferry_compress(gpuferry_compressed* dst, size_t offset, const void* src,
                                  size_t bytes, cudaStream_t stream,
                                  const gpuferry_options* options);

/// Decompresses `bytes` of `src` from `offset` into device memory, as one operation on the stream.
///
/// The part must be aligned as for `gpuferry_compress`.
gpuferry_status gpuferry_decompress(void* dst, const gpuferry_compressed* src, size_t offset,
                                    size_t bytes, cudaStream_t stream,
                                    const gpuferry_options* options);

/// Gives the size of the values after compression. It waits for the copies into the buffer.
gpuferry_status gpuferry_stored_bytes(const gpuferry_compressed* buffer, size_t* bytes);

/// Frees the pinned memory that the compressed values do not need.
///
/// It waits for the buffer's copies and for the GPU. The next `gpuferry_compress` into the buffer
/// pins the room again.
gpuferry_status gpuferry_shrink_to_fit(gpuferry_compressed* buffer);

/// Fills `settings` with those in force.
gpuferry_status gpuferry_get_settings(gpuferry_settings* settings);

/// Replaces the settings of the process.
///
/// It refuses a structure that `gpuferry_get_settings` has not filled in. Lowering a limit below
/// what is held frees idle memory, and so may wait for the GPUs.
gpuferry_status gpuferry_set_settings(const gpuferry_settings* settings);

/// Loads the copy kernels on a GPU now, so that no later copy waits for its queued work to do so.
///
/// If they cannot be loaded it returns `GPUFERRY_ERROR_CUDA`, and copies do without them.
gpuferry_status gpuferry_load_kernels(int device);

/// Frees idle staging buffers and cached memory. It may wait for the GPUs.
gpuferry_status gpuferry_trim(void);

/// The version of the library that is linked, as `major * 10000 + minor * 100 + patch`.
int gpuferry_version(void);

/// The message of the last call that failed on this thread, or an empty string.
///
/// It is valid until another call fails on this thread.
const char* gpuferry_last_error(void);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,readability-identifier-naming) */

#endif
