#pragma once

#include <string_view>
#include <unordered_map>

namespace gpuferry_sim {

/// The modelled seconds that a call takes on the host. The listed kinds were measured on an H200.
/// A call that queues a copy adds link_model::copy_call_cost.
inline double cost_of_call(std::string_view name) {
  constexpr double lookup = 0.02e-6, pointer = 0.07e-6, ordering = 0.3e-6, progress = 1.5e-6;
  constexpr double any_other = 0.5e-6;
  // Never destroyed: calls go on while the process exits.
  static const auto* const costs = new std::unordered_map<std::string_view, double>{
      {"cuCtxGetId", lookup},
      {"cuCtxGetCurrent", lookup},
      {"cuCtxSetCurrent", lookup},
      {"cuCtxGetDevice", lookup},
      {"cudaGetDevice", lookup},
      {"cudaSetDevice", lookup},
      {"cuDevicePrimaryCtxGetState", lookup},
      {"cuStreamIsCapturing", lookup},
      {"cudaStreamIsCapturing", lookup},
      {"cuStreamGetCaptureInfo", lookup},
      {"cudaStreamGetCaptureInfo", lookup},
      {"cuThreadExchangeStreamCaptureMode", lookup},
      {"cudaThreadExchangeStreamCaptureMode", lookup},
      {"cuStreamGetId", lookup},
      {"cudaStreamGetId", lookup},
      {"cuStreamGetCtx", lookup},
      {"cudaStreamGetFlags", lookup},
      {"cuStreamGetPriority", lookup},
      {"cuDeviceGetAttribute", lookup},
      {"cudaDeviceGetAttribute", lookup},
      {"cuPointerGetAttribute", pointer},
      {"cuPointerGetAttributes", pointer},
      {"cudaPointerGetAttributes", pointer},
      {"cuEventRecord", ordering},
      {"cudaEventRecord", ordering},
      {"cudaEventRecordWithFlags", ordering},
      {"cuStreamWaitEvent", ordering},
      {"cudaStreamWaitEvent", ordering},
      {"cuStreamSynchronize", progress},
      {"cudaStreamSynchronize", progress},
      {"cuStreamQuery", progress},
      {"cudaStreamQuery", progress},
      {"cuEventQuery", progress},
      {"cudaEventQuery", progress},
  };
  const auto found = costs->find(name);
  return found != costs->end() ? found->second : any_other;
}

}  // namespace gpuferry_sim
