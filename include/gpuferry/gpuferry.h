/* gpuferry for C99, any C++, and whatever can call C. Link gpuferry::c.
 *
 * Each function does what its C++ counterpart does, on raw pointers to any kind of memory. All
 * sizes and strides are in bytes. Stream 0 is the legacy default stream. Any thread may call any
 * function.
 *
 * Structures begin with their own size and only ever grow at the end, so a program keeps working
 * with later versions of the library. Start each from GPUFERRY_INIT, which sets that size and
 * zeroes the rest. For gpuferry_options, that gives the defaults. */
#ifndef GPUFERRY_GPUFERRY_H
#define GPUFERRY_GPUFERRY_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming): this is C. */
#include <cuda_runtime_api.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* As in: gpuferry_options options = GPUFERRY_INIT(gpuferry_options); */
#ifdef __cplusplus
#define GPUFERRY_INIT(type)         \
  ([] {                             \
    type made = {};                 \
    made.struct_size = sizeof made; \
    return made;                    \
  }())
#else
#define GPUFERRY_INIT(type) \
  { .struct_size = sizeof(type) }
#endif

typedef enum gpuferry_status {
  GPUFERRY_SUCCESS = 0,
  GPUFERRY_ERROR_INVALID_ARGUMENT = 1, /* Nothing has been queued. */
  GPUFERRY_ERROR_OUT_OF_MEMORY = 2,    /* On a GPU or on the host. */
  GPUFERRY_ERROR_CUDA = 3,             /* It may stem from earlier work. */
  GPUFERRY_ERROR_SYSTEM = 4,           /* Any other failure. */
  GPUFERRY_ERROR_MPI = 5               /* MPI, or another rank, has failed. */
} gpuferry_status;

enum gpuferry_path {
  GPUFERRY_PATH_AUTOMATIC = 0,
  GPUFERRY_PATH_LOCAL = 1,
  GPUFERRY_PATH_PEER = 2,
  GPUFERRY_PATH_UVA = 3,
  GPUFERRY_PATH_HOST_STAGED = 4,
  GPUFERRY_PATH_RELAY = 5,
  GPUFERRY_PATH_MULTIPATH = 6
};

enum gpuferry_pageable {
  GPUFERRY_PAGEABLE_BLOCKING = 0, /* A call returns once it has finished with pageable memory. */
  GPUFERRY_PAGEABLE_ASYNC = 1,    /* Leave that memory alone until the copy has completed. */
  GPUFERRY_PAGEABLE_SNAPSHOT = 2  /* Reads a pageable source now, as cudaMemcpyAsync does. */
};

enum gpuferry_kernels {
  GPUFERRY_KERNELS_AUTOMATIC = 0,
  GPUFERRY_KERNELS_NEVER = 1,
  GPUFERRY_KERNELS_PREFER = 2
};

enum gpuferry_priority {
  GPUFERRY_PRIORITY_NORMAL = 0,
  GPUFERRY_PRIORITY_BACKGROUND = 1,
  GPUFERRY_PRIORITY_URGENT = 2
};

enum gpuferry_engine {
  GPUFERRY_ENGINE_COPY_ENGINE = 0,
  GPUFERRY_ENGINE_KERNEL = 1,
  GPUFERRY_ENGINE_WORKERS = 2
};

enum gpuferry_peer_mode {
  GPUFERRY_PEER_VERIFY = 0,
  GPUFERRY_PEER_TRUST = 1,
  GPUFERRY_PEER_OFF = 2
};

enum gpuferry_float_type { GPUFERRY_BFLOAT16 = 1, GPUFERRY_FLOAT16 = 2, GPUFERRY_FLOAT32 = 3 };

/* The options of one copy. A null pointer to them stands for the defaults. */
typedef struct gpuferry_options {
  size_t struct_size;
  int path;     /* A gpuferry_path. */
  int pageable; /* A gpuferry_pageable. */
  int kernels;  /* A gpuferry_kernels. */
  int priority; /* A gpuferry_priority. */
  /* A gpuferry_float_type lets gpuferry_copy compress such values between GPUs, without loss. */
  int compress_as;
  int reserved;
} gpuferry_options;

/* How a copy would go. */
typedef struct gpuferry_route {
  size_t struct_size;
  int path;           /* A gpuferry_path. */
  int engine;         /* A gpuferry_engine. */
  int blocks_caller;  /* Whether the call may wait for the stream. */
  unsigned sms;       /* The most SMs that the library's kernels use. */
  const char* reason; /* A sentence, valid until this thread explains another copy. */
  int compressed;
  int reserved;
} gpuferry_route;

/* One side of gpuferry_copy_blocks. Block i of layer l starts at layers[l] + i * stride. */
typedef struct gpuferry_blocks {
  size_t struct_size;
  void* const* layers; /* An array in host memory. */
  size_t layer_count;
  size_t block_count; /* In each layer. */
  size_t block_bytes;
  size_t stride;   /* 0 stands for block_bytes. */
  const void* ids; /* On the host or on a GPU. A negative id skips its pair. */
  size_t id_bytes; /* 4 for int32_t, or 8 for int64_t. */
} gpuferry_blocks;

/* The settings of the process. gpuferry_set_settings takes only what gpuferry_get_settings has
 * filled in, with your changes. */
typedef struct gpuferry_settings {
  size_t struct_size;
  int peer; /* A gpuferry_peer_mode. */
  unsigned host_threads;
  size_t pinned_budget;
  size_t pinned_cache;
  int log_routes;
  int reserved;
  size_t release_threshold;
  int kernels; /* A gpuferry_kernels. */
  unsigned max_sms;
  uint64_t host_cpus[16]; /* CPU n is bit n % 64 of word n / 64. */
  uint64_t filled;        /* gpuferry_get_settings sets it. Leave it as it is. */
  size_t scratch_budget;
} gpuferry_settings;

/* Copies as one operation on the stream. The two ranges must not overlap. */
gpuferry_status gpuferry_copy(void* dst, const void* src, size_t bytes, cudaStream_t stream,
                              const gpuferry_options* options);

/* Copies `count` pieces in any order. The three arrays are in host memory, and are free again on
 * return. */
gpuferry_status gpuferry_copy_batch(void* const* dsts, const void* const* srcs, const size_t* sizes,
                                    size_t count, cudaStream_t stream,
                                    const gpuferry_options* options);

/* Copies block src->ids[i] to block dst->ids[i] in every layer, for each i below `pairs`. With ids
 * on a GPU, a pair that is out of range or writes another's source moves nothing. Once the kernel
 * has run, the next copy or gpuferry_synchronize on the stream fails, and queues nothing. */
gpuferry_status gpuferry_copy_blocks(const gpuferry_blocks* dst, const gpuferry_blocks* src,
                                     size_t pairs, cudaStream_t stream,
                                     const gpuferry_options* options);

/* Copies an array of `rank` axes, at most 64. `dst` and `src` point to the element whose indices
 * are all 0. Strides may be negative, and null strides stand for a dense array whose last axis
 * varies fastest. */
gpuferry_status gpuferry_copy_strided(void* dst, const ptrdiff_t* dst_strides, const void* src,
                                      const ptrdiff_t* src_strides, const size_t* extents,
                                      size_t rank, size_t element_bytes, cudaStream_t stream,
                                      const gpuferry_options* options);

/* Each of these says how the same copy would go, and does all of its set-up, but copies nothing. */
gpuferry_status gpuferry_explain(void* dst, const void* src, size_t bytes, cudaStream_t stream,
                                 const gpuferry_options* options, gpuferry_route* route);
gpuferry_status gpuferry_explain_batch(void* const* dsts, const void* const* srcs,
                                       const size_t* sizes, size_t count, cudaStream_t stream,
                                       const gpuferry_options* options, gpuferry_route* route);
gpuferry_status gpuferry_explain_blocks(const gpuferry_blocks* dst, const gpuferry_blocks* src,
                                        size_t pairs, cudaStream_t stream,
                                        const gpuferry_options* options, gpuferry_route* route);
gpuferry_status gpuferry_explain_strided(void* dst, const ptrdiff_t* dst_strides, const void* src,
                                         const ptrdiff_t* src_strides, const size_t* extents,
                                         size_t rank, size_t element_bytes, cudaStream_t stream,
                                         const gpuferry_options* options, gpuferry_route* route);

/* Waits for the stream, and reports a bad block id that no call has reported. */
gpuferry_status gpuferry_synchronize(cudaStream_t stream);

/* Allocates pinned memory for any GPU. For 0 bytes, or on failure, it gives a null pointer. */
gpuferry_status gpuferry_alloc_pinned(void** pointer, size_t bytes);

/* Frees that memory once gpuferry's copies of it have completed, and does not wait for them. Takes
 * a null pointer. */
gpuferry_status gpuferry_free_pinned(void* pointer);

/* Pinned memory that holds floating-point values without loss, in a form that crosses a GPU's link
 * sooner. Its sizes and offsets are those of the values before compression. */
typedef struct gpuferry_compressed gpuferry_compressed;

/* `type` is a gpuferry_float_type. On failure it gives a null pointer. */
gpuferry_status gpuferry_alloc_compressed(gpuferry_compressed** buffer, size_t bytes, int type);

/* Frees it once its copies have completed, and does not wait for them. Takes a null pointer. */
gpuferry_status gpuferry_free_compressed(gpuferry_compressed* buffer);

/* These copy from and to device memory, as one operation on the stream. The part of the buffer
 * starts at a multiple of 1,024 values, and ends at one or at the buffer's end. */
gpuferry_status gpuferry_compress(gpuferry_compressed* dst, size_t offset, const void* src,
                                  size_t bytes, cudaStream_t stream,
                                  const gpuferry_options* options);
gpuferry_status gpuferry_decompress(void* dst, const gpuferry_compressed* src, size_t offset,
                                    size_t bytes, cudaStream_t stream,
                                    const gpuferry_options* options);

/* What the values take. It waits for the copies into the buffer. */
gpuferry_status gpuferry_stored_bytes(const gpuferry_compressed* buffer, size_t* bytes);

/* Waits for the buffer's copies and the GPU, and frees the room that its values do not need. */
gpuferry_status gpuferry_shrink_to_fit(gpuferry_compressed* buffer);

gpuferry_status gpuferry_get_settings(gpuferry_settings* settings);
gpuferry_status gpuferry_set_settings(const gpuferry_settings* settings);

/* Loads the copy kernels on a GPU now, since that waits for its queued work. */
gpuferry_status gpuferry_load_kernels(int device);

/* Gives idle staging buffers and cached memory back. It may wait for the GPUs. */
gpuferry_status gpuferry_trim(void);

/* Of the library that is linked, as major * 10000 + minor * 100 + patch. */
int gpuferry_version(void);

/* The message of the last call that failed on this thread, or "". It is valid until the next one
 * fails. */
const char* gpuferry_last_error(void);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,readability-identifier-naming) */

#endif
