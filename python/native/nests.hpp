#pragma once

// Nests of containers. gpuferry/_nests.py opens those that are not a plain dict, list or tuple.

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "readers.hpp"

namespace gpuferry_python {

/// One object in a nest.
struct node {
  enum class role {
    kept,  ///< It holds no arrays.
    array,
    container,
    whole,  ///< The package's Python code deals with it.
  };

  nb::object self;
  category kind = category_of(self);
  role is = role::kept;
  // For a container:
  nb::object keys{};     ///< A list, or null if it is a sequence.
  nb::object values{};   ///< A list or a tuple that nothing else changes.
  nb::object rebuild{};  ///< Takes a list of new values.

  /// To move it, and not to pair it, an object with a method `to` is left whole, and so is text.
  node(nb::object object, bool is_to_move) : self{std::move(object)} {
    static from_package open{"gpuferry._nests", "open_object"};
    if (kind == category::numpy) {
      const numpy_type type = numpy_type::of(dtype_of(self));
      is = role::array;
      if (is_to_move && (type.is_text || type.has_objects)) {
        is = type.is_text ? role::kept : role::whole;
      }
    } else if (is_array(kind)) {
      is = role::array;
    } else if (kind == category::dict || kind == category::ordered_dict) {
      is = role::container;
      keys = checked(PyMapping_Keys(self.ptr()));
      values = checked(PyMapping_Values(self.ptr()));
    } else if (kind == category::list || kind == category::tuple) {
      is = role::container;
      values = checked(PySequence_Tuple(self.ptr()));
    } else if (kind == category::other) {
      const nb::object found = open(self, is_to_move);
      is = found.is_none() ? role::whole : is_true(found) ? role::array : role::container;
      if (is == role::container) {
        keys = found[0].is_none() ? nb::object{} : found[0];
        values = found[1];
        rebuild = found[2];
      }
    }
  }

  [[nodiscard]] std::size_t size() const { return nb::len(values); }

  [[nodiscard]] nb::object value(std::size_t index) const { return item_of(values, index); }

  [[nodiscard]] static nb::object item_of(nb::handle sequence, std::size_t index) {
    return checked(PySequence_GetItem(sequence.ptr(), static_cast<Py_ssize_t>(index)));
  }

  /// A container like this one. Attributes survive, such as the _metadata of a state dict.
  [[nodiscard]] nb::object with(const nb::list& changed) const {
    if (rebuild.is_valid()) {
      return rebuild(changed);
    }
    if (!keys.is_valid()) {
      return kind == category::list ? nb::object{changed} : nb::tuple{changed};
    }
    nb::object made = self.type()();
    for (std::size_t index = 0; index < changed.size(); ++index) {
      made[PyList_GetItem(keys.ptr(), static_cast<Py_ssize_t>(index))] = changed[index];
    }
    if (kind == category::ordered_dict) {
      made.attr("__dict__").attr("update")(self.attr("__dict__"));
    }
    return made;
  }

 private:
  static nb::object checked(PyObject* made) {
    if (made == nullptr) {
      throw nb::python_error{};
    }
    return nb::steal(made);
  }
};

/// The subscripts that lead to each object of a nest, for messages.
class places {
 public:
  struct place {
    std::size_t container = none;  ///< None for the nest itself.
    std::size_t index = 0;
  };

  /// Refuses a nest that has no end.
  std::size_t add_container(const node& container, const place& at) {
    constexpr std::size_t deepest = 256;
    std::size_t depth = 0;
    for (std::size_t outer = at.container; outer != none; outer = all_[outer].at.container) {
      if (all_[outer].self.is(container.self)) {
        raise(PyExc_ValueError, "the nest contains itself" + text(at));
      }
      if (++depth == deepest) {
        raise(PyExc_ValueError, format("the nest is more than %zu containers deep", deepest));
      }
    }
    all_.push_back({container.self, container.keys, container.values, at});
    return all_.size() - 1;
  }

  [[nodiscard]] nb::tuple key(place at) const {
    nb::list parts;
    for (; at.container != none; at = all_[at.container].at) {
      const nb::handle keys = all_[at.container].keys;
      parts.insert(0, keys.is_valid() ? nb::object{keys[at.index]} : nb::int_{at.index});
    }
    return nb::tuple{parts};
  }

  /// For the end of a noun: " at ['layers'][2]".
  [[nodiscard]] std::string text(const place& at) const {
    std::string subscripts;
    for (const nb::handle part : key(at)) {
      subscripts += format("[%s]", nb::repr(part).c_str());
    }
    return subscripts.empty() ? "" : " at " + subscripts;
  }

 private:
  static constexpr std::size_t none = SIZE_MAX;

  struct entry {
    nb::object self;
    nb::object keys;
    nb::object values;
    place at;
  };

  std::vector<entry> all_;
};

}  // namespace gpuferry_python
