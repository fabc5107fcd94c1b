#include "core/copies.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "core/capture.hpp"
#include "core/contexts.hpp"
#include "core/memory.hpp"
#include "core/streams.hpp"

namespace gpuferry_sim {
namespace {

/// The driver reads a pageable source up to this size during the call, and returns.
constexpr std::size_t largest_buffered_upload = std::size_t{1} << 20;

operand stated_operand(CUdeviceptr address, std::size_t size, stated claim) {
  operand memory = operand_at(address, size);
  require(claim != stated::device || !memory.pageable());
  if (claim == stated::host && memory.on_gpu()) {
    undefined_behaviour("a copy's kind gives device memory as host memory");
  }
  return memory;
}

bool needs_grant(const allocation& memory) {
  return memory.kind == memory_kind::pool || memory.kind == memory_kind::mapped;
}

route route_between_gpus(const allocation& dst, const allocation& src, int stream_device,
                         bool peer_call) {
  const chance& dice = sim().dice;
  if (src.device == dst.device) return {route_kind::local, src.device, dst.device};
  const bool can_push = reaches(src.device, dst), can_pull = reaches(dst.device, src);
  const bool direct = dice.behaves(behaviour::either_direction_is_direct) ? can_push || can_pull
                      : stream_device == dst.device                       ? can_pull
                                                                          : can_push;
  const bool ungranted = (!can_push && needs_grant(dst)) || (!can_pull && needs_grant(src));
  require(direct || peer_call || !ungranted || !dice.behaves(behaviour::ungranted_pool_copy_fails));
  return {direct ? route_kind::direct : route_kind::staged, src.device, dst.device};
}

// Managed memory counts as resident on the host.
route route_of(const copy_command& copy, int stream_device, bool peer_call) {
  const operand &dst = copy.dst, &src = copy.src;
  if (dst.on_gpu() && src.on_gpu()) {
    return route_between_gpus(*dst.owner, *src.owner, stream_device, peer_call);
  }
  // Host memory lies on the socket of the GPU that pinned it, or else on that of the copy's.
  const auto near = [](const operand& host, const operand& gpu) {
    return (host.pageable() ? gpu : host).owner->device;
  };
  if (dst.on_gpu()) return {route_kind::upload, near(src, dst), dst.owner->device, src.pageable()};
  if (src.on_gpu())
    return {route_kind::download, src.owner->device, near(dst, src), dst.pageable()};
  return {};
}

/// Imported memory is routed as if it were on the GPU that opened it, which must drive the copy.
/// This adds the links from there to where it is.
void route_through_imports(copy_command& copy, int stream_device) {
  for (const operand* side : {&copy.src, &copy.dst}) {
    if (!side->is(memory_kind::imported)) continue;
    require(side->owner->device == stream_device);
    route hop{route_kind::direct, side->owner->home(), stream_device};
    if (hop.from == hop.to) continue;
    if (side == &copy.dst) std::swap(hop.from, hop.to);
    if (copy.way.kind == route_kind::local) {
      copy.way = hop;
    } else {
      copy.further.push_back(hop);
    }
  }
}

bool blocks_caller(const copy_command& copy, bool synchronous) {
  if (copy.dst.pageable() || (copy.dst.on_host() && copy.src.on_host())) return true;
  if (copy.src.pageable()) return copy.size > largest_buffered_upload;
  if (copy.way.kind == route_kind::staged) {
    return sim().dice.behaves(behaviour::staged_peer_copy_blocks);
  }
  return synchronous && !(copy.dst.on_gpu() && copy.src.on_gpu());
}

/// The bytes from the start of the first row to the end of the last.
std::size_t reach_of(const rows& shape, std::size_t pitch) {
  require(shape.height - 1 <= (std::numeric_limits<std::size_t>::max() - shape.width) / pitch);
  return (shape.height - 1) * pitch + shape.width;
}

struct located {
  CUdeviceptr address;
  stated claim;
};

located locate(CUmemorytype type, const void* host, CUdeviceptr device) {
  if (type == CU_MEMORYTYPE_HOST) return {address_of(host), stated::host};
  require(type == CU_MEMORYTYPE_DEVICE || type == CU_MEMORYTYPE_UNIFIED);
  return {device, type == CU_MEMORYTYPE_DEVICE ? stated::device : stated::nothing};
}

/// Queues a copy after all earlier work on its devices, and ahead of all later work there.
operation_ptr enqueue_as_barrier(const stream_ptr& lane, copy_command copy) {
  const std::array devices{lane->device, copy.way.from, copy.way.to};
  std::vector<operation_ptr> after;
  for (const int device : devices) {
    for (operation_ptr& earlier : sim().work.pending_on(device))
      after.push_back(std::move(earlier));
  }
  operation_ptr barrier = enqueue(lane, std::move(copy), std::move(after));
  for (const int device : devices) sim().work.fence(device, barrier);
  return barrier;
}

}  // namespace

copy_command checked_copy(CUdeviceptr dst, CUdeviceptr src, const rows& shape, int stream_device,
                          copy_form form) {
  copy_command copy;
  copy.dst = stated_operand(dst, reach_of(shape, shape.dst_pitch), form.dst);
  copy.src = stated_operand(src, reach_of(shape, shape.src_pitch), form.src);
  copy.shape = shape;
  copy.size = shape.width * shape.height;
  require(copy.dst.pageable() || !copy.dst.owner->read_only);
  copy.way = route_of(copy, stream_device, form.peer_call);
  copy.driver = stream_device;
  route_through_imports(copy, stream_device);
  for (const operand* side : {&copy.dst, &copy.src}) {
    if (side->on_gpu()) check_healthy(side->owner->device);
  }
  return copy;
}

void read_source_now(copy_command& copy) {
  rows packing = copy.shape;
  packing.dst_pitch = copy.shape.src_pitch = copy.shape.width;
  copy.snapshot.reset(new std::byte[copy.size]);
  move_rows(copy.snapshot.get(), copy.src.bytes, packing, copy.size);
  copy.src.bytes = copy.snapshot.get();
}

void copy_rows(CUdeviceptr dst, CUdeviceptr src, const rows& shape, CUstream handle,
               copy_form form) {
  current_context();
  const stream_ptr lane = usable_stream(handle);
  if (form.peer_call || form.synchronous) forbid_while_capturing(*lane);
  if (shape.width == 0 || shape.height == 0) return;
  require(shape.fit());

  copy_command copy = checked_copy(dst, src, shape, lane->device, form);
  sim().links.spend(link_model::copy_call_cost);
  if (lane->capturing) {
    enqueue(lane, std::move(copy));
    return;
  }

  const bool in_place = !form.synchronous && copy.dst.on_gpu() != copy.src.on_gpu() &&
                        sim().dice.behaves(behaviour::reaches_pageable_memory);
  const bool blocks = !in_place && blocks_caller(copy, form.synchronous);
  if (copy.src.pageable() && !blocks && !in_place) {
    if (form.synchronous) sim().work.wait_for(sim().work.pending_on(*lane));
    read_source_now(copy);
  }
  const bool crosses = copy.way.kind == route_kind::direct || copy.way.kind == route_kind::staged;
  const bool barrier =
      crosses && (lane->kind == stream_kind::legacy || (form.peer_call && form.synchronous));
  const operation_ptr queued =
      barrier ? enqueue_as_barrier(lane, std::move(copy)) : enqueue(lane, std::move(copy));
  if (!blocks) return;
  sim().work.wait_for(queued);
  check_healthy(lane->device);
}

void copy_2d(const CUDA_MEMCPY2D* job, CUstream handle, bool synchronous) {
  require(job != nullptr);
  const located dst = locate(job->dstMemoryType, job->dstHost, job->dstDevice);
  const located src = locate(job->srcMemoryType, job->srcHost, job->srcDevice);
  copy_rows(dst.address + job->dstY * job->dstPitch + job->dstXInBytes,
            src.address + job->srcY * job->srcPitch + job->srcXInBytes,
            {job->WidthInBytes, job->Height, job->dstPitch, job->srcPitch}, handle,
            {dst.claim, src.claim, synchronous});
}

void copy_3d(const CUDA_MEMCPY3D* job, CUstream handle, bool synchronous) {
  require(job != nullptr && job->dstLOD == 0 && job->srcLOD == 0);
  require(job->Depth <= 1 || std::min(job->dstHeight, job->srcHeight) >= job->Height);
  for (std::size_t plane = 0; plane < job->Depth; ++plane) {
    const CUDA_MEMCPY2D rows{job->srcXInBytes,
                             job->srcY + (job->srcZ + plane) * job->srcHeight,
                             job->srcMemoryType,
                             job->srcHost,
                             job->srcDevice,
                             nullptr,
                             job->srcPitch,
                             job->dstXInBytes,
                             job->dstY + (job->dstZ + plane) * job->dstHeight,
                             job->dstMemoryType,
                             job->dstHost,
                             job->dstDevice,
                             nullptr,
                             job->dstPitch,
                             job->WidthInBytes,
                             job->Height};
    copy_2d(&rows, handle, synchronous);
  }
}

void copy_linear(CUdeviceptr dst, CUdeviceptr src, std::size_t size, CUstream handle,
                 copy_form form) {
  copy_rows(dst, src, rows::one(size), handle, form);
}

void copy_between_contexts(CUdeviceptr dst, CUcontext dst_context, CUdeviceptr src,
                           CUcontext src_context, std::size_t size, CUstream handle,
                           bool synchronous) {
  context_at(dst_context);
  context_at(src_context);
  copy_linear(dst, src, size, handle, {stated::device, stated::device, synchronous, true});
}

void fill_linear(CUdeviceptr dst, std::uint32_t pattern, std::size_t width, std::size_t count,
                 CUstream handle, bool synchronous) {
  current_context();
  const stream_ptr lane = usable_stream(handle);
  if (synchronous) forbid_while_capturing(*lane);
  if (count == 0) return;
  require(dst % width == 0 && count <= std::numeric_limits<std::size_t>::max() / width);

  const operand target = stated_operand(dst, width * count, stated::device);
  require(!target.owner->read_only && reaches(lane->device, *target.owner));
  route way{route_kind::download, lane->device, target.owner->home()};
  if (target.on_gpu()) way.kind = way.from == way.to ? route_kind::local : route_kind::direct;
  const operation_ptr queued = enqueue(lane, fill_command{target, width * count, pattern, way});
  if (!synchronous || target.on_gpu()) return;
  sim().work.wait_for(queued);
  check_healthy(lane->device);
}

}  // namespace gpuferry_sim
