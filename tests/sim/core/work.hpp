#pragma once

#include <cuda.h>

#include <chrono>
#include <cstdint>
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/command.hpp"

namespace gpuferry_sim {

class shared_records;
struct capture;
struct context;
struct operation;
struct stream;
using operation_ptr = std::shared_ptr<operation>;
using stream_ptr = std::shared_ptr<stream>;

/// A command that has been submitted.
struct operation {
  enum class phase { queued, running, done };

  command what;
  stream* lane = nullptr;  ///< Valid until the operation is done.
  std::vector<operation_ptr> after;
  std::uint64_t sequence = 0;
  std::uint64_t entries_before = 0;           ///< Its stream's `entries` when it was submitted.
  std::uint64_t rank = 0;                     ///< Of those that may run, the highest goes first.
  std::chrono::steady_clock::time_point due;  ///< When it may run although nobody waits for it.
  double start = 0, finish = 0;               ///< Modelled.
  std::size_t timed_after = 0;  ///< How many of `after`, from the first, can delay the start.
  phase progress = phase::queued;
  CUresult dropped = CUDA_SUCCESS;  ///< Why it will not take effect.
  std::uint64_t visited = 0;

  [[nodiscard]] bool done() const { return progress == phase::done; }
  [[nodiscard]] bool settled() const { return done() || dropped != CUDA_SUCCESS; }
};

enum class stream_kind { legacy, blocking, non_blocking };

struct stream {
  int device = 0;
  std::uint64_t entries = 0;  ///< How many places its work has ever taken in CUDA's queue.
  context* made_in = nullptr;
  stream_kind kind = stream_kind::non_blocking;
  unsigned long long id = 0;
  int priority = 0;

  std::list<operation_ptr> queue;
  operation_ptr last;
  std::uint64_t rank = 0;

  std::shared_ptr<capture> capturing;
  std::vector<CUgraphNode> frontier;  ///< What the next captured node depends on.
};

struct event {
  int device = 0;
  context* owner = nullptr;
  bool timed = true;
  operation_ptr record;                    ///< The newest record, unless that was captured.
  std::shared_ptr<shared_records> shared;  ///< For an interprocess event.
  std::shared_ptr<capture> captured_in;
  std::vector<CUgraphNode> frontier;
};

struct code_module {
  int device = 0;
  context* owner = nullptr;
  std::map<std::string, CUfunction> functions;  ///< Null until first asked for.
  bool awaits_stream = false;
};

struct kernel_function {
  int device = 0;
  context* owner = nullptr;
  std::string name;
  bool awaits_stream = false;  ///< Its text has the wait of a dependent launch.
};

/// Runs the program's destructor when the last reference goes.
struct user_object;

/// The references to a user object that the program itself holds.
struct user_references {
  std::weak_ptr<user_object> object;
  std::shared_ptr<user_object> held;
  std::uint64_t count = 0;
};

struct graph_node {
  command what;
  std::size_t index = 0;
  std::size_t lane = 0;
  std::vector<std::size_t> after;
  std::shared_ptr<event> awaits;   ///< An event outside the graph, read at each launch.
  std::shared_ptr<event> records;  ///< An event outside the graph, recorded by each launch.
};

struct graph {
  std::deque<graph_node> nodes;   ///< In dependency order. A node's handle is its address.
  std::vector<int> lane_devices;  ///< One lane for each stream that took part in the capture.
  std::vector<std::shared_ptr<user_object>> user_objects;
};

struct executable_graph {
  std::shared_ptr<const graph> work;
  operation_ptr last_launch;
};

struct capture {
  unsigned long long id = 0;
  CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_GLOBAL;
  std::uint64_t thread = 0;
  CUgraph handle = nullptr;
  std::shared_ptr<graph> result;
  std::vector<stream_ptr> members;  ///< The origin first; empty once the capture has ended.
  bool spoiled = false;
};

}  // namespace gpuferry_sim
