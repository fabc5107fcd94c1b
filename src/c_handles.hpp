#pragma once

// Tells the library's handles from other pointers, since C takes any `void*` for one.

#include <mutex>
#include <unordered_set>

#include "c_arguments.hpp"

namespace gpuferry_c {

/// The base of a class whose objects C holds by pointer. `Own::maker` names what makes them.
template <class Own>
class handle {
 public:
  handle(const handle&) = delete;
  handle& operator=(const handle&) = delete;

  /// Throws `invalid_argument` unless it is one that lives.
  template <class MaybeConst>
  [[nodiscard]] static MaybeConst& checked(MaybeConst* given, const char* name) {
    const std::lock_guard lock{alive().mutex};
    if (!alive().handles.contains(given)) {
      throw_invalid_argument("gpuferry: %s, %p, is not from %s, or has been freed", name,
                             static_cast<const void*>(given), Own::maker);
    }
    return *given;
  }

  /// It takes null, as `free` does.
  static void free(Own* given, const char* name) {
    delete (given != nullptr ? &checked(given, name) : nullptr);
  }

 private:
  friend Own;

  struct registry {
    std::mutex mutex;
    std::unordered_set<const handle*> handles;
  };

  handle() {
    const std::lock_guard lock{alive().mutex};
    alive().handles.insert(this);
  }

  ~handle() {
    const std::lock_guard lock{alive().mutex};
    alive().handles.erase(this);
  }

  static registry& alive() {
    static registry& all = *new registry;  // One may be freed while the program exits.
    return all;
  }
};

}  // namespace gpuferry_c
