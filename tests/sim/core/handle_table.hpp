#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <unordered_map>
#include <utility>

#include "core/status.hpp"

namespace gpuferry_sim {

/// Maps opaque handles to objects. Using a handle that is not live aborts.
template <class Handle, class T>
class handle_table {
 public:
  /// Tables with different tags hand out different handles.
  handle_table(const char* noun, std::uintptr_t tag) : noun_{noun}, next_{tag << 56} {}

  /// Every other insertion reuses a dead handle: reuse exposes caches keyed by handle, as CUDA's
  /// does, while the gaps let a stale handle be caught.
  Handle insert(std::shared_ptr<T> object) {
    Handle handle;
    reuse_ = !reuse_;
    if (reuse_ && dead_ != Handle{}) {
      handle = std::exchange(dead_, Handle{});
    } else {
      handle = reinterpret_cast<Handle>(next_ += 64);
    }
    live_.emplace(handle, std::move(object));
    return handle;
  }

  [[nodiscard]] std::shared_ptr<T> at(Handle handle) const {
    require(handle != Handle{}, CUDA_ERROR_INVALID_HANDLE);
    const auto found = live_.find(handle);
    if (found == live_.end()) {
      undefined_behaviour(std::string{"use of a destroyed or unknown "} + noun_);
    }
    return found->second;
  }

  void erase(Handle handle) {
    const auto node = live_.extract(handle);  // The object dies once the table is consistent.
    dead_ = handle;
  }

  template <class Predicate>
  void erase_if(Predicate matches) {
    std::erase_if(live_, [&](const auto& entry) { return matches(*entry.second); });
  }

  [[nodiscard]] std::size_t size() const { return live_.size(); }
  [[nodiscard]] auto begin() const { return live_.begin(); }
  [[nodiscard]] auto end() const { return live_.end(); }

 private:
  const char* noun_;
  std::uintptr_t next_;
  Handle dead_{};
  bool reuse_ = false;
  std::unordered_map<Handle, std::shared_ptr<T>> live_;
};

}  // namespace gpuferry_sim
