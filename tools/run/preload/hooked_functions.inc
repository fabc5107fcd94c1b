// The driver functions that are hooked. It has no include guard, since it is read twice.
//
// HOOK(symbol, name, version, arity, handler, kind). cuGetProcAddress gives the symbol's function
// for that name and version.

#define COPY(symbol, name, arity, describe)                                           \
  HOOK(symbol, name, 12000, arity, copy_handlers<describe>::synchronous, legacy_copy) \
  HOOK(symbol##_ptds, name, 12000, arity, copy_handlers<describe>::synchronous, per_thread_copy)
#define STREAM_COPY(symbol, name, version, arity, handler) \
  HOOK(symbol, name, version, arity, handler, legacy_copy) \
  HOOK(symbol##_ptsz, name, version, arity, handler, per_thread_copy)
#define ASYNC_COPY(symbol, name, arity, describe) \
  STREAM_COPY(symbol, name, 12000, arity, copy_handlers<describe>::asynchronous)

COPY(cuMemcpy, "cuMemcpy", 3, unified_copy)
COPY(cuMemcpyHtoD_v2, "cuMemcpyHtoD", 3, upload)
COPY(cuMemcpyDtoH_v2, "cuMemcpyDtoH", 3, download)
COPY(cuMemcpyDtoD_v2, "cuMemcpyDtoD", 3, device_copy)
COPY(cuMemcpyPeer, "cuMemcpyPeer", 5, peer_copy)
COPY(cuMemcpy2D_v2, "cuMemcpy2D", 1, aligned_copy_2d)
COPY(cuMemcpy2DUnaligned_v2, "cuMemcpy2DUnaligned", 1, copy_2d)
COPY(cuMemcpy3D_v2, "cuMemcpy3D", 1, copy_3d)
COPY(cuMemcpy3DPeer, "cuMemcpy3DPeer", 1, peer_copy_3d)
ASYNC_COPY(cuMemcpyAsync, "cuMemcpyAsync", 4, unified_copy)
ASYNC_COPY(cuMemcpyHtoDAsync_v2, "cuMemcpyHtoDAsync", 4, upload)
ASYNC_COPY(cuMemcpyDtoHAsync_v2, "cuMemcpyDtoHAsync", 4, download)
ASYNC_COPY(cuMemcpyDtoDAsync_v2, "cuMemcpyDtoDAsync", 4, device_copy)
ASYNC_COPY(cuMemcpyPeerAsync, "cuMemcpyPeerAsync", 6, peer_copy)
ASYNC_COPY(cuMemcpy2DAsync_v2, "cuMemcpy2DAsync", 2, copy_2d)
ASYNC_COPY(cuMemcpy3DAsync_v2, "cuMemcpy3DAsync", 2, copy_3d)
ASYNC_COPY(cuMemcpy3DPeerAsync, "cuMemcpy3DPeerAsync", 2, peer_copy_3d)
STREAM_COPY(cuMemcpyBatchAsync, "cuMemcpyBatchAsync", 12080, 9, copy_batch_12)
STREAM_COPY(cuMemcpyBatchAsync_v2, "cuMemcpyBatchAsync", 13000, 8, copy_batch_13)

HOOK(cuMemHostAlloc, "cuMemHostAlloc", 12000, 3, host_alloc, allocation)
HOOK(cuMemAllocHost_v2, "cuMemAllocHost", 12000, 2, alloc_host, allocation)
HOOK(cuMemFreeHost, "cuMemFreeHost", 12000, 1, free_host, other)
HOOK(cuMemHostGetFlags, "cuMemHostGetFlags", 12000, 2, get_host_flags, other)
HOOK(cuMemHostRegister_v2, "cuMemHostRegister", 12000, 3, register_host, other)
HOOK(cuMemHostUnregister, "cuMemHostUnregister", 12000, 1, unregister_host, other)

HOOK(cuCtxEnablePeerAccess, "cuCtxEnablePeerAccess", 12000, 2, enable_peer, other)
HOOK(cuCtxDisablePeerAccess, "cuCtxDisablePeerAccess", 12000, 1, disable_peer, other)
HOOK(cuPointerGetAttribute, "cuPointerGetAttribute", 12000, 3, get_pointer_attribute, other)
HOOK(cuPointerGetAttributes, "cuPointerGetAttributes", 12000, 4, get_pointer_attributes, other)

HOOK(cuCtxSynchronize, "cuCtxSynchronize", 12000, 0, synchronize_current, other)
HOOK(cuCtxSynchronize_v2, "cuCtxSynchronize", 13000, 1, synchronize_named, other)
HOOK(cuCtxDestroy_v2, "cuCtxDestroy", 12000, 1, destroy_context, other)
HOOK(cuDevicePrimaryCtxRelease, "cuDevicePrimaryCtxRelease", 7000, 1, release_primary, other)
HOOK(cuDevicePrimaryCtxRelease_v2, "cuDevicePrimaryCtxRelease", 12000, 1, release_primary, other)
HOOK(cuDevicePrimaryCtxReset, "cuDevicePrimaryCtxReset", 7000, 1, reset_primary, other)
HOOK(cuDevicePrimaryCtxReset_v2, "cuDevicePrimaryCtxReset", 12000, 1, reset_primary, other)

HOOK(cuGetProcAddress, "cuGetProcAddress", 11030, 4, get_proc_address_11, lookup)
HOOK(cuGetProcAddress_v2, "cuGetProcAddress", 12000, 5, get_proc_address_12, lookup)

#undef COPY
#undef STREAM_COPY
#undef ASYNC_COPY
