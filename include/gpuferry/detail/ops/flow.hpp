#pragma once

#include <cstddef>
#include <optional>

#include <gpuferry/detail/ops/describe.hpp>

// Every operation takes the same four steps.
//
//   1. Describe  Find out what each operand is and how it is laid out, and reject bad input.
//   2. Plan      Choose the path and its executor, with a pure function from plan/.
//   3. Acquire   Get what the plan needs. If something cannot be had, plan again without it.
//   4. Enqueue   Hand the plan to its executor in exec/. `explain` reports the plan instead.
//
// An operation is a class whose constructor completes step 1, with a member for each other step.
namespace GPUFERRY_NAMESPACE::detail {

/// What the steps of one call share.
struct call_context {
  process_state& state;
  const resolved_stream* stream;  ///< Null if the call only explains or prepares.
  const request& arguments;
  workspace& work;
};

/// Steps 2 and 3. Each time that `acquire` fails it rules something out, so this ends.
template <class Operation>
void plan_and_acquire(Operation& operation) {
  do {
    operation.plan();
  } while (!operation.acquire());
}

/// Steps 2 to 4.
template <class Operation>
void run(Operation& operation) {
  plan_and_acquire(operation);
  operation.enqueue();
}

/// The same for an operation that can be explained.
template <class Operation>
void run(Operation& operation, const call_context& call) {
  plan_and_acquire(operation);
  if (call.arguments.result != nullptr) {
    operation.explain(*call.arguments.result);
  } else {
    operation.enqueue();
  }
}

/// Names an operation in its error messages: "copy of 16 bytes from device 0 to device 1".
struct operation_name {
  const char* name;
  std::size_t amount;
  const char* unit;
  // Set by step 1, as each becomes known.
  std::optional<operand> dst{};
  std::optional<operand> src{};

  [[noreturn, gnu::cold, gnu::noinline]] void rethrow() const {
    if (unit == nullptr) {
      rethrow_from("%s", name);
    }
    if (!src) {
      rethrow_from("%s of %zu %s", name, amount, unit);
    }
    rethrow_from("%s of %zu %s from %s to %s", name, amount, unit, location_of(*src).c_str(),
                 location_of(*dst).c_str());
  }
};

/// Calls `steps(call)` with the request's stream resolved and its context current, if it has one.
/// Puts the operation's name in front of any error.
template <class Steps>
void with_stream(const request& arguments, const operation_name& name, Steps steps) {
  process_state& state = process();
  try {
    std::optional<stream_scope> scope;
    const resolved_stream* const stream =
        arguments.stream != nullptr ? &*scope.emplace(*arguments.stream) : nullptr;
    if (stream != nullptr && arguments.result == nullptr) {
      state.id_errors.report(*stream);
    }
    workspace work{state.staging, stream};
    steps(call_context{state, stream, arguments, work});
  } catch (const error&) {
    name.rethrow();
  }
}

}  // namespace GPUFERRY_NAMESPACE::detail
