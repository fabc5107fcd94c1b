#pragma once

// The handlers of the calls that are profiled or taken. A small call passes through with a few
// comparisons.

#include <cstddef>
#include <cstdint>

#include "profile_call.hpp"

namespace gpuferry_run {

template <class Call>
CUresult handle(const copy_call& described, Call call) {
  if (is_in(mode::profile)) [[unlikely]] {
    return profile(described, call);
  }
  const bool looks = could_gain(described) || peer_access::is_in_doubt();
  return looks && is_in(mode::accelerate) && take(described) ? CUDA_SUCCESS : call();
}

/// The two forms of the call whose arguments `Describe` takes.
template <auto Describe>
struct copy_handlers;

template <class... Arguments, copy_call (*Describe)(Arguments...) noexcept>
struct copy_handlers<Describe> {
  static CUresult synchronous(next_call<Arguments...> next, Arguments... arguments) {
    copy_call described = Describe(arguments...);
    described.stream = next.meaning_of(nullptr);
    described.is_synchronous = true;
    return handle(described, [=] { return next(arguments...); });
  }

  static CUresult asynchronous(next_call<Arguments..., CUstream> next, Arguments... arguments,
                               CUstream stream) {
    copy_call described = Describe(arguments...);
    described.stream = next.meaning_of(stream);
    return handle(described, [=] { return next(arguments..., stream); });
  }
};

template <class Call>
CUresult handle(const batch_call& described, Call call) {
  if (is_in(mode::profile)) [[unlikely]] {
    return profile(described, call);
  }
  const bool looks = described.count >= batch_pieces_from || peer_access::is_in_doubt();
  return looks && is_in(mode::accelerate) && take(described) ? CUDA_SUCCESS : call();
}

template <class... Rest>
using next_batch_call = next_call<CUdeviceptr*, CUdeviceptr*, std::size_t*, std::size_t,
                                  batch_attributes*, std::size_t*, std::size_t, Rest...>;

inline CUresult copy_batch_13(next_batch_call<CUstream> next, CUdeviceptr* dsts, CUdeviceptr* srcs,
                              std::size_t* sizes, std::size_t count, batch_attributes* attributes,
                              std::size_t* starts, std::size_t runs, CUstream stream) {
  return handle(
      batch_call{dsts, srcs, sizes, count, attributes, starts, runs, next.meaning_of(stream)},
      [=] { return next(dsts, srcs, sizes, count, attributes, starts, runs, stream); });
}

inline CUresult copy_batch_12(next_batch_call<std::size_t*, CUstream> next, CUdeviceptr* dsts,
                              CUdeviceptr* srcs, std::size_t* sizes, std::size_t count,
                              batch_attributes* attributes, std::size_t* starts, std::size_t runs,
                              std::size_t* failed, CUstream stream) {
  bool by_driver = false;
  const CUresult result = handle(
      batch_call{dsts, srcs, sizes, count, attributes, starts, runs, next.meaning_of(stream)}, [&] {
        by_driver = true;
        return next(dsts, srcs, sizes, count, attributes, starts, runs, failed, stream);
      });
  if (!by_driver && failed != nullptr) {
    *failed = SIZE_MAX;
  }
  return result;
}

template <class ByDriver>
CUresult handle_allocation(void** result, std::size_t bytes, unsigned flags, ByDriver by_driver) {
  if (is_in(mode::profile)) {
    return profile_allocation(bytes, flags, [&] { return by_driver(result, bytes); });
  }
  return is_in(mode::accelerate) ? allocate_pinned(result, bytes, flags, by_driver)
                                 : by_driver(result, bytes);
}

inline CUresult host_alloc(next_call<void**, std::size_t, unsigned> next, void** result,
                           std::size_t bytes, unsigned flags) {
  return handle_allocation(result, bytes, flags,
                           [=](void** into, std::size_t size) { return next(into, size, flags); });
}

inline CUresult alloc_host(next_call<void**, std::size_t> next, void** result, std::size_t bytes) {
  return handle_allocation(result, bytes, 0, next);
}

}  // namespace gpuferry_run
