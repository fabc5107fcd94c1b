#pragma once

// Lists of ids: Python's own, or any array of integers.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <vector>

#include "readers.hpp"

namespace gpuferry_python {

class id_list {
 public:
  id_list(nb::handle given, const char* name) : name_{name} {
    if (PyLong_Check(given.ptr())) {
      refuse(PyExc_TypeError, "must be a list or an array, not one number");
    }
    if (PyList_Check(given.ptr()) || PyTuple_Check(given.ptr()) || PyRange_Check(given.ptr())) {
      read_numbers(given);
      return;
    }
    const array& found = array_.emplace(describe(given, [&] { return name; }));
    const std::string type = text_of(found.dtype);
    is_signed_ = type.starts_with("int");
    if (!is_signed_ && !type.starts_with("uint")) {
      refuse(PyExc_TypeError, (type.starts_with('>') ? "must be in the machine's byte order, not "
                                                     : "must be integers, not ") +
                                  type);
    }
  }

  /// The ids from 0 to below `count`, which take no memory.
  [[nodiscard]] static id_list counting_to(std::size_t count) {
    id_list made{nb::tuple{}, "ids"};
    made.counted_ = count;
    return made;
  }

  /// Null for a list of Python's.
  [[nodiscard]] const array* as_array() const noexcept { return array_ ? &*array_ : nullptr; }

  /// In row-major order, whatever the number of axes.
  [[nodiscard]] gf::detail::id_list for_library() {
    if (!array_) {
      return {{reinterpret_cast<std::byte*>(values_.data()), values_.size() * sizeof(std::int64_t)},
              sizeof(std::int64_t),
              true,
              counted_,
              wraps_};
    }
    if (!array_->is_row_major()) {
      refuse(PyExc_ValueError,
             "must be contiguous; pass ids.contiguous() or numpy.ascontiguousarray(ids)");
    }
    return {{array_->data, array_->bytes()}, array_->itemsize, is_signed_, 0, wraps_};
  }

  /// Makes negative ids count from the end. They must be on the host.
  void wrap() noexcept { wraps_ = true; }

  /// For such a list. Raises IndexError if an id is out of range.
  void require_rows(std::int64_t rows) {
    for_each([&](auto id) {
      if (std::cmp_less(id, -rows) || std::cmp_greater_equal(id, rows)) {
        raise(PyExc_IndexError, format("the id %s is out of range for a table of %td rows",
                                       std::to_string(id).c_str(), rows));
      }
    });
  }

 private:
  template <class Visit>
  void for_each(Visit visit) {
    const gf::detail::id_list list = for_library();
    const auto widen = [&]<class Id>(Id id) {
      for (std::size_t offset = 0; offset < list.memory.bytes; offset += sizeof id) {
        std::memcpy(&id, list.memory.data + offset, sizeof id);
        visit(+id);
      }
    };
    const auto widen_as = [&]<class Id>(Id id) {
      if (list.id_bytes == sizeof id) {
        is_signed_ ? widen(id) : widen(std::make_unsigned_t<Id>{});
      }
    };
    widen_as(std::int8_t{}), widen_as(std::int16_t{}), widen_as(std::int32_t{}),
        widen_as(std::int64_t{});
  }

  [[noreturn]] void refuse(PyObject* kind, const std::string& problem) const {
    raise(kind, format("%s %s", name_, problem.c_str()));
  }

  void read_numbers(nb::handle given) {
    values_.reserve(nb::len(given));
    for (const nb::handle each : given) {
      const long long value = PyBool_Check(each.ptr()) ? -1 : PyLong_AsLongLong(each.ptr());
      if (value == -1 && (PyBool_Check(each.ptr()) || PyErr_Occurred() != nullptr)) {
        PyErr_Clear();
        refuse(PyExc_TypeError,
               format("must be an array, or a flat list of integers of 64 bits, but has %s",
                      nb::repr(each).c_str()));
      }
      values_.push_back(value);
    }
  }

  const char* name_;
  std::optional<array> array_;
  std::vector<std::int64_t> values_;
  std::size_t counted_ = 0;
  bool is_signed_ = true;
  bool wraps_ = false;
};

}  // namespace gpuferry_python
