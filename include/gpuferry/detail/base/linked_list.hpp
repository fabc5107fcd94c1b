#pragma once

#include <gpuferry/version.hpp>

#include <cstddef>
#include <list>

namespace GPUFERRY_NAMESPACE::detail {

/// `std::list`, safe in a process that mixes libstdc++'s two ABIs. They share the functions of a
/// list's head, though only one keeps a count there. So that count cannot be trusted, and the other
/// ABI must leave room for it.
template <class T>
class linked_list : public std::list<T> {
 public:
  using std::list<T>::list;

  void size() const = delete;

 private:
  [[maybe_unused]] std::size_t room_for_count_ = 0;
};

}  // namespace GPUFERRY_NAMESPACE::detail
