#include "core/graphs.hpp"
#include "core/copies.hpp"

#include <algorithm>

#include "core/capture.hpp"
#include "core/contexts.hpp"
#include "core/streams.hpp"

namespace gpuferry_sim {

struct user_object {
  CUuserObject handle = nullptr;
  CUhostFn destroy = nullptr;
  void* data = nullptr;

  ~user_object() {
    sim().user_objects.erase(handle);
    sim().callbacks.post([function = destroy, argument = data] { function(argument); });
  }
};

namespace {

std::shared_ptr<graph> graph_at(CUgraph handle) {
  require(handle != nullptr);
  return sim().graphs.at(handle);
}

std::shared_ptr<graph> finished_graph(CUgraph handle) {
  for (const std::shared_ptr<capture>& open : sim().captures) {
    require(open->handle != handle, CUDA_ERROR_ILLEGAL_STATE);
  }
  return graph_at(handle);
}

/// The driver reads the pageable source of an upload when the graph is launched.
command at_launch(command what) {
  auto* const copy = std::get_if<copy_command>(&what);
  if (copy != nullptr && copy->src.pageable() && copy->dst.on_gpu() &&
      !sim().dice.behaves(behaviour::reaches_pageable_memory)) {
    read_source_now(*copy);
  }
  return what;
}

}  // namespace

void create_graph(CUgraph* result, unsigned flags) {
  require(result != nullptr && flags == 0);
  *result = sim().graphs.insert(std::make_shared<graph>());
}

void clone_graph(CUgraph* result, CUgraph original) {
  require(result != nullptr);
  *result = sim().graphs.insert(std::make_shared<graph>(*graph_at(original)));
}

void destroy_graph(CUgraph handle) {
  finished_graph(handle);
  sim().graphs.erase(handle);
}

void get_graph_nodes(CUgraph handle, CUgraphNode* nodes, std::size_t* count) {
  std::deque<graph_node>& all = graph_at(handle)->nodes;
  const std::size_t room = nodes != nullptr ? out(count) : 0;
  for (std::size_t index = 0; index < room; ++index) {
    nodes[index] = index < all.size() ? reinterpret_cast<CUgraphNode>(&all[index]) : nullptr;
  }
  out(count) = nodes != nullptr ? std::min(room, all.size()) : all.size();
}

void instantiate_graph(CUgraphExec* result, CUgraph handle) {
  current_context();
  require(result != nullptr);
  auto executable = std::make_shared<executable_graph>();
  executable->work = std::make_shared<const graph>(*finished_graph(handle));
  *result = sim().executables.insert(std::move(executable));
}

// Each captured stream replays on a stream of its own, so branches run in any order that the
// graph's edges allow.
void launch_graph(CUgraphExec handle, CUstream stream_handle) {
  require(handle != nullptr);
  const std::shared_ptr<executable_graph> executable = sim().executables.at(handle);
  const stream_ptr origin = usable_stream(stream_handle);
  forbid_while_capturing(*origin);
  scheduler& work = sim().work;
  work.make_room(*origin);

  std::vector<stream_ptr> lanes;
  check_healthy(origin->device);
  for (const int device : executable->work->lane_devices) {
    check_healthy(device);
    lanes.push_back(make_stream(sim().contexts[device], stream_kind::non_blocking));
  }
  const operation_ptr start = work.submit(origin, marker{}, {executable->last_launch});
  std::vector<operation_ptr> replayed;
  for (const graph_node& node : executable->work->nodes) {
    std::vector<operation_ptr> after{start};
    for (const std::size_t earlier : node.after) after.push_back(replayed[earlier]);
    if (node.awaits) after.push_back(node.awaits->record);
    replayed.push_back(work.submit(lanes[node.lane], at_launch(node.what), std::move(after)));
    if (node.records) {
      node.records->record = replayed.back();
      node.records->captured_in = nullptr;
    }
  }
  executable->last_launch = work.submit(origin, marker{executable->work}, std::move(replayed));
}

void destroy_executable_graph(CUgraphExec handle) {
  require(handle != nullptr && sim().executables.at(handle));
  sim().executables.erase(handle);
}

void create_user_object(CUuserObject* result, void* data, CUhostFn destroy, unsigned count,
                        unsigned flags) {
  require(result != nullptr && destroy != nullptr && count > 0);
  require(flags == CU_USER_OBJECT_NO_DESTRUCTOR_SYNC);
  const auto object = std::make_shared<user_object>();
  object->destroy = destroy;
  object->data = data;
  *result = object->handle = sim().user_objects.insert(
      std::make_shared<user_references>(user_references{object, object, count}));
}

void retain_user_object(CUuserObject handle, unsigned count) {
  const std::shared_ptr<user_references> references = sim().user_objects.at(handle);
  require(count > 0);
  references->count += count;
  references->held = references->object.lock();
}

void release_user_object(CUuserObject handle, unsigned count) {
  const std::shared_ptr<user_references> references = sim().user_objects.at(handle);
  require(count > 0);
  if (count > references->count) undefined_behaviour("release of a user object that is not held");
  references->count -= count;
  if (references->count == 0) references->held = nullptr;
}

void graph_retain_user_object(CUgraph owner, CUuserObject handle, unsigned count, unsigned flags) {
  require(count > 0 && flags <= CU_GRAPH_USER_OBJECT_MOVE);
  auto& retained = graph_at(owner)->user_objects;
  retained.insert(retained.end(), count, sim().user_objects.at(handle)->object.lock());
  if (flags == CU_GRAPH_USER_OBJECT_MOVE) release_user_object(handle, count);
}

void graph_release_user_object(CUgraph owner, CUuserObject handle, unsigned count) {
  auto& retained = graph_at(owner)->user_objects;
  const std::shared_ptr<user_object> object = sim().user_objects.at(handle)->object.lock();
  require(count > 0 && std::count(retained.begin(), retained.end(), object) >= count);
  while (count-- > 0) retained.erase(std::find(retained.begin(), retained.end(), object));
}

}  // namespace gpuferry_sim
