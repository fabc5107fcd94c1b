#pragma once

// Captured graphs, their launches, and the user objects that they keep alive.

#include <cuda.h>

#include <cstddef>

namespace gpuferry_sim {

void create_graph(CUgraph* result, unsigned flags);
void clone_graph(CUgraph* result, CUgraph original);
void destroy_graph(CUgraph handle);
void get_graph_nodes(CUgraph handle, CUgraphNode* nodes, std::size_t* count);

void instantiate_graph(CUgraphExec* result, CUgraph handle);
void launch_graph(CUgraphExec handle, CUstream stream_handle);
void destroy_executable_graph(CUgraphExec handle);

void create_user_object(CUuserObject* result, void* data, CUhostFn destroy, unsigned count,
                        unsigned flags);
void retain_user_object(CUuserObject handle, unsigned count);
void release_user_object(CUuserObject handle, unsigned count);
void graph_retain_user_object(CUgraph owner, CUuserObject handle, unsigned count, unsigned flags);
void graph_release_user_object(CUgraph owner, CUuserObject handle, unsigned count);

}  // namespace gpuferry_sim
