#pragma once

// Collectives among the arrays of one process. Arrays are cut and joined along their first axis.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "torch_or_library.hpp"

namespace gpuferry_python {

class collective_call {
 public:
  explicit collective_call(const nb::tuple& keywords) : options_{keywords} {}

  void broadcast(const nb::list& dsts, nb::handle src) {
    const std::vector<array> all = described(dsts, "dsts", true);
    const array root = described(src, "src", false);
    for (std::size_t index = 0; index < all.size(); ++index) {
      if (!all[index].has_shape_of(root)) {
        raise(PyExc_ValueError,
              format("dsts[%zu] has the shape %s, but src %s", index,
                     shape_text(all[index].extents()).c_str(), shape_text(root.extents()).c_str()));
      }
      add(all[index], root);
    }
    const bool has_root = std::ranges::count(all, root.device, &array::device) == 1;
    has_root&& root.is_row_major() && suits_planner(all)
        ? run_planned(gf::detail::run_broadcast, all, {&root, 1})
        : pairs_.run(options_, true);
  }

  void scatter(const nb::list& dsts, nb::handle src) {
    const std::vector<array> all = described(dsts, "dsts", true);
    const std::vector<array> parts = cut_like(described(src, "src", false), "src", all, "dsts");
    for (std::size_t index = 0; index < all.size(); ++index) {
      add(all[index], parts[index]);
    }
    pairs_.run(options_, true);
  }

  void gather(nb::handle dst, const nb::list& srcs) {
    add_gather(described(dst, "dst", true), "dst", described(srcs, "srcs", false));
    pairs_.run(options_, true);
  }

  void all_gather(const nb::list& dsts, const nb::list& srcs) {
    const std::vector<array> wholes = described(dsts, "dsts", true);
    const std::vector<array> parts = described(srcs, "srcs", false);
    for (std::size_t index = 0; index < wholes.size(); ++index) {
      add_gather(wholes[index], format("dsts[%zu]", index), parts);
    }
    suits_planner(wholes) && suits_planner(parts) &&
            std::ranges::equal(wholes, parts, {}, &array::device, &array::device)
        ? run_planned(gf::detail::run_all_gather, wholes, parts)
        : pairs_.run(options_, true);
  }

  /// `counts[i][j]` rows go from `srcs[i]` to `dsts[j]`. With none, the parts are equal.
  void all_to_all(const nb::list& dsts, const nb::list& srcs,
                  const std::vector<std::vector<std::int64_t>>& counts) {
    const std::vector<array> wholes = described(dsts, "dsts", true);
    const std::vector<array> given = described(srcs, "srcs", false);
    std::vector<std::vector<array>> parts(wholes.size());
    for (std::size_t from = 0; from < given.size(); ++from) {
      const std::int64_t rows = given[from].rank() != 0 ? given[from].extents()[0] : -1;
      std::int64_t first = 0;
      for (std::size_t to = 0; to < wholes.size() && 0 <= first && first <= rows; ++to) {
        const std::int64_t count = counts.empty() ? rows / std::ssize(wholes) : counts[from][to];
        parts[to].push_back(rows_of(given[from], first, count, false));
        first += std::min(count, rows + 1);
      }
      if (first != rows) {
        raise(PyExc_ValueError, format("srcs[%zu] has the shape %s, whose first axis %s", from,
                                       shape_text(given[from].extents()).c_str(),
                                       counts.empty() ? "does not divide among the dsts"
                                                      : "is not the sum of its counts"));
      }
    }
    for (std::size_t to = 0; to < wholes.size(); ++to) {
      add_gather(wholes[to], format("dsts[%zu]", to), parts[to], "its parts of the srcs");
    }
    pairs_.run(options_, true);
  }

 private:
  array described(nb::handle given, const std::string& name, bool is_written) {
    array found = describe(given, [&] { return "array " + name; });
    if (is_written && found.unwritable != nullptr) {
      raise(PyExc_ValueError, name + " " + found.unwritable);
    }
    if (is_written && found.kind == framework::torch && torch_state{}.records_history_of(given)) {
      raise(PyExc_RuntimeError, name +
                                    " requires grad, and autograd cannot follow a collective; "
                                    "call it under torch.no_grad()");
    }
    dtype_ = dtype_.is_valid() ? dtype_ : found.dtype;
    if (!found.dtype.is(dtype_)) {
      raise(PyExc_TypeError, name + " has the dtype " + text_of(found.dtype) +
                                 ", but the arrays before it " + text_of(dtype_));
    }
    return found;
  }

  std::vector<array> described(const nb::list& given, const char* name, bool is_written) {
    std::vector<array> all;
    for (const nb::handle each : given) {
      all.push_back(described(each, format("%s[%zu]", name, all.size()), is_written));
    }
    return all;
  }

  /// `count` rows, or one that loses its axis.
  static array rows_of(const array& whole, std::int64_t first, std::int64_t count,
                       bool drops_axis) {
    array part = whole;
    const std::size_t skipped = drops_axis ? 1 : 0;
    part.data += first * whole.strides()[0];
    part.set_axes(whole.rank() - skipped, whole.extents().data() + skipped,
                  whole.strides().data() + skipped, 1);
    if (!drops_axis) {
      part.axes[0] = count;
    }
    return part;
  }

  /// The parts of `whole` that `likes` would be if they were concatenated or stacked.
  static std::vector<array> cut_like(const array& whole, const std::string& name,
                                     std::span<const array> likes, const char* likes_name) {
    std::vector<array> parts;
    std::int64_t first = 0;
    for (const array& like : likes) {
      const bool is_row = like.rank() + 1 == whole.rank();
      if (whole.rank() == 0 || (!is_row && like.rank() != whole.rank())) {
        break;
      }
      array part = rows_of(whole, first, is_row ? 1 : like.extents()[0], is_row);
      if (!part.has_shape_of(like)) {
        break;
      }
      first += is_row ? 1 : like.extents()[0];
      parts.push_back(std::move(part));
    }
    if (whole.rank() == 0 || parts.size() != likes.size() || first != whole.extents()[0]) {
      std::string shapes;
      for (const array& like : likes) {
        shapes += (shapes.empty() ? "" : ", ") + shape_text(like.extents());
      }
      raise(PyExc_ValueError, name + " has the shape " + shape_text(whole.extents()) + ", which " +
                                  likes_name + " do not fill along its first axis: they have [" +
                                  shapes + "]");
    }
    return parts;
  }

  void add_gather(const array& whole, const std::string& name, std::span<const array> srcs,
                  const char* srcs_name = "the srcs") {
    const std::vector<array> parts = cut_like(whole, name, srcs, srcs_name);
    for (std::size_t index = 0; index < srcs.size(); ++index) {
      add(parts[index], srcs[index]);
    }
  }

  void add(array dst, array src) {
    if (dst.bytes() != 0 && !dst.is_same_view(src)) {
      pairs_.add(std::move(dst), std::move(src), {});
    }
  }

  /// Whether they are flat, and each on a GPU of its own.
  static bool suits_planner(std::span<const array> all) {
    return all.size() > 1 && std::ranges::all_of(all, [&](const array& each) {
             return each.device != host && each.is_row_major() &&
                    std::ranges::count(all, each.device, &array::device) == 1;
           });
  }

  /// Unlike the pairs, these planners have GPUs pass on what they have received.
  void run_planned(void (*run)(const gf::detail::collective_call&), std::span<const array> dsts,
                   std::span<const array> srcs) {
    gf::detail::collective_call call{{}, {}, {}, 1};
    std::vector<array> written{dsts.begin(), dsts.end()};
    std::vector<array> read{srcs.begin(), srcs.end()};
    std::ranges::transform(dsts, std::back_inserter(call.dsts), &array::flat);
    std::ranges::transform(srcs, std::back_inserter(call.srcs), &array::flat);
    submission order{options_, written, read};
    order.run(dsts.size() * dsts[0].bytes(), [&](gf::stream_ref, const gf::copy_options&) {
      for (const array& each : dsts) {
        call.streams.push_back(gf::detail::handle_of(order.stream_on(each.device)));
      }
      run(call);
    });
  }

  call_options options_;
  places names_;
  batch pairs_{names_};
  nb::handle dtype_;
};

inline void bind_collectives(nb::module_& module) {
  const auto any = nb::arg().none();
  module
      .def(
          "broadcast",
          [](const nb::list& dsts, nb::handle src, const nb::tuple& keywords) {
            collective_call{keywords}.broadcast(dsts, src);
          },
          nb::arg(), any, nb::arg())
      .def(
          "scatter",
          [](const nb::list& dsts, nb::handle src, const nb::tuple& keywords) {
            collective_call{keywords}.scatter(dsts, src);
          },
          nb::arg(), any, nb::arg())
      .def(
          "gather",
          [](nb::handle dst, const nb::list& srcs, const nb::tuple& keywords) {
            collective_call{keywords}.gather(dst, srcs);
          },
          any, nb::arg(), nb::arg())
      .def("all_gather",
           [](const nb::list& dsts, const nb::list& srcs, const nb::tuple& keywords) {
             collective_call{keywords}.all_gather(dsts, srcs);
           })
      .def("all_to_all",
           [](const nb::list& dsts, const nb::list& srcs,
              const std::vector<std::vector<std::int64_t>>& counts, const nb::tuple& keywords) {
             collective_call{keywords}.all_to_all(dsts, srcs, counts);
           });
}

}  // namespace gpuferry_python
