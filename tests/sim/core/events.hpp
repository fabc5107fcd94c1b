#pragma once

#include <cuda.h>

namespace gpuferry_sim {

void create_event(CUevent* result, unsigned flags);
void destroy_event(CUevent handle);
void record_event(CUevent handle, CUstream stream_handle, unsigned flags);
void wait_for_event(CUstream stream_handle, CUevent handle, unsigned flags);
CUresult query_event(CUevent handle);
void synchronize_event(CUevent handle);
CUresult get_elapsed_time(float* milliseconds, CUevent start, CUevent end);

}  // namespace gpuferry_sim
