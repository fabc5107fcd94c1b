#pragma once

// The package's `Operand` tuples, as arguments of the library.

#include <nanobind/nanobind.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <gpuferry/gpuferry.hpp>

namespace gpuferry_python {

namespace nb = nanobind;
namespace gf = gpuferry;

/// Reads the first five fields of an `Operand`. It reuses its memory, since a batch has many.
class operand_reader {
 public:
  /// Its `memory.bytes` is the size of the elements together, as if they lay end to end.
  gf::detail::strided_ref view(nb::handle given) {
    const auto fields = nb::borrow<nb::tuple>(given);
    const gf::detail::memory_ref first{
        reinterpret_cast<std::byte*>(nb::cast<std::uintptr_t>(fields[0]))};
    itemsize = nb::cast<std::size_t>(fields[1]);
    gf::detail::strided_ref made =
        gf::detail::strided_ref::of(first, read(fields[2], extents_), read(fields[3], strides_),
                                    nb::cast<std::size_t>(fields[4]), itemsize);
    made.memory.bytes = made.bytes(itemsize);
    return made;
  }

  /// Views that are dense in the same order make a flat pair, which a batch checks and moves more
  /// cheaply.
  gf::detail::pair_ref pair(nb::handle dst, nb::handle src) {
    const gf::detail::strided_endpoints both{view(dst), view(src), itemsize};
    bytes += both.src.memory.bytes;
    return are_dense_alike(both) ? gf::detail::pair_ref{{both.dst.memory, both.src.memory}}
                                 : gf::detail::pair_ref{{}, {both}};
  }

  /// `given` is a `Layers` tuple.
  static gf::detail::blocks_ref layers(const nb::tuple& given) {
    std::vector<gf::detail::memory_ref> operands;
    for (const nb::handle each : given[0]) {
      operands.push_back({reinterpret_cast<std::byte*>(nb::cast<std::uintptr_t>(each[0])),
                          nb::cast<std::size_t>(each[1])});
    }
    return gf::detail::blocks_ref::of(std::move(operands), 1, nb::cast<std::size_t>(given[1]),
                                      nb::cast<std::size_t>(given[2]), 0, 0);
  }

  std::size_t itemsize = 1;  ///< Of the last view.
  std::size_t bytes = 0;     ///< Of all the pairs.

 private:
  template <class T>
  static std::span<const T> read(nb::handle numbers, std::vector<T>& into) {
    into.clear();
    for (const nb::handle each : nb::borrow<nb::tuple>(numbers)) {
      into.push_back(nb::cast<T>(each));
    }
    return into;
  }

  static bool are_dense_alike(const gf::detail::strided_endpoints& both) noexcept {
    std::size_t run = both.element_size;
    for (std::size_t before = 0;
         run < both.src.memory.bytes && std::exchange(before, run) != run;) {
      for (std::size_t axis = 0; axis < both.src.rank; ++axis) {
        const auto [extent, stride] = both.src[axis];
        run *= stride == static_cast<std::ptrdiff_t>(run) && stride == both.dst[axis].stride
                   ? extent
                   : 1;
      }
    }
    return run >= both.src.memory.bytes;
  }

  std::vector<std::size_t> extents_;
  std::vector<std::ptrdiff_t> strides_;
};

}  // namespace gpuferry_python
