#pragma once

// Pairs of arrays of equal shapes and types, copied as one operation.

#include <cstddef>
#include <iterator>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <gpuferry/detail/plan/box_overlap.hpp>

#include "nests.hpp"
#include "submission.hpp"

namespace gpuferry_python {

/// Whether one driver call can copy the pair.
inline bool is_flat(const array& dst, const array& src) noexcept {
  return src.has_strides_of(dst) && src.is_dense();
}

/// Whether the library can copy a view of so many axes, in any order.
inline bool has_few_axes(const array& view) noexcept {
  return std::cmp_less_equal(
      std::ranges::count_if(view.extents(), [](std::int64_t extent) { return extent != 1; }),
      gf::detail::max_axes);
}

class batch {
 public:
  explicit batch(const places& names) : names_{names} {}

  void reserve(std::size_t pairs) {
    dsts.reserve(pairs);
    srcs.reserve(pairs);
    places_.reserve(pairs);
  }

  void add(array&& dst, array&& src, const places::place& at) {
    dsts.push_back(std::move(dst));
    srcs.push_back(std::move(src));
    places_.push_back(at);
  }

  [[nodiscard]] std::size_t size() const noexcept { return dsts.size(); }

  /// Moves the pairs for which `leaves(dst, src)` is true to a batch of their own.
  template <class Predicate>
  batch extract(Predicate leaves) {
    batch taken{names_};
    batch all{std::move(*this)};
    dsts.clear(), srcs.clear(), places_.clear();
    for (std::size_t pair = 0; pair < all.size(); ++pair) {
      (leaves(all.dsts[pair], all.srcs[pair]) ? taken : *this)
          .add(std::move(all.dsts[pair]), std::move(all.srcs[pair]), all.places_[pair]);
    }
    return taken;
  }

  /// `type` is that of its elements.
  void submit_only_pair(float_format type, const gf::detail::request& call) const {
    const array& dst = dsts[0];
    const array& src = srcs[0];
    if (is_compressed(0)) {
      gf::detail::copy_compressed({dst.flat(), src.flat()}, call);
    } else if (is_flat(dst, src)) {
      gf::detail::submit_flat({dst.flat(), src.flat()}, type, call);
    } else {
      const gf::untyped_view to = dst.view();
      const gf::untyped_view from = src.view();
      gf::detail::copy_strided(
          gf::detail::strided_endpoints_of<decltype(to)&, decltype(from)&>(to, from), call);
    }
  }

  /// Raises what `run` would for pairs that overlap each other. It needs no GPU.
  void check() const {
    std::vector<gf::detail::box> boxes;
    for (std::size_t pair = 0; size() > 1 && pair < size(); ++pair) {
      const array& dst = dsts[pair];
      const array& src = srcs[pair];
      using gf::detail::access;
      boxes.push_back(is_flat(dst, src)
                          ? gf::detail::box{dst.data, src.data, src.bytes()}
                          : gf::detail::box_of(access::contents(dst.view()),
                                               access::contents(src.view()), src.itemsize));
      naming_pairs([&] {
        try {
          gf::detail::require_distinct_rows(boxes.back());
        } catch (const gf::invalid_argument& cause) {
          gf::detail::throw_invalid_piece("pair", pair, cause);
        }
      });
    }
    if (!boxes.empty()) {
      naming_pairs([&] { gf::detail::require_no_conflict(boxes); });
    }
  }

  /// With `as_exchange`, pairs among several GPUs are planned together.
  void run(const call_options& options, bool as_exchange = false) {
    std::size_t bytes = 0;
    for (const array& each : srcs) {
      bytes += each.bytes();
    }
    if (size() == 0) {
      return;
    }
    const float_format type = float_format_of(dsts[0].dtype);
    const std::vector<int> gpus = as_exchange ? gpus_of_all() : std::vector<int>{};
    naming_pairs([&] {
      submission order{options, dsts, srcs};
      order.run(bytes, [&](gf::stream_ref stream, const gf::copy_options& chosen) {
        if (gpus.size() > 1) {
          std::vector<gf::stream_ref> streams;
          std::ranges::transform(gpus, std::back_inserter(streams),
                                 [&](int gpu) { return order.stream_on(gpu); });
          return gf::exchange(pairs(), streams, chosen);
        }
        const gf::detail::stream_handle handle = gf::detail::handle_of(stream);
        size() > 1 ? gf::copy_batch(pairs(), stream, chosen)
                   : submit_only_pair(type, {&handle, chosen});
      });
    });
  }

  std::vector<array> dsts;
  std::vector<array> srcs;

 private:
  static std::span<std::byte> flat(const array& dense) { return {dense.data, dense.bytes()}; }

  /// None if an array is on the host.
  [[nodiscard]] std::vector<int> gpus_of_all() const {
    std::set<int> found;
    for (std::size_t pair = 0; pair < size(); ++pair) {
      found.insert({dsts[pair].device, srcs[pair].device});
    }
    return {found.contains(host) ? found.end() : found.begin(), found.end()};
  }

  [[nodiscard]] bool is_compressed(std::size_t pair) const noexcept {
    return dsts[pair].compressed_in != nullptr || srcs[pair].compressed_in != nullptr;
  }

  [[nodiscard]] std::vector<gf::copy_pair> pairs() const {
    std::vector<gf::copy_pair> all;
    all.reserve(size());
    for (std::size_t pair = 0; pair < size(); ++pair) {
      if (is_compressed(pair)) {
        all.push_back(gf::detail::access::make<gf::copy_pair>(gf::detail::pair_ref{
            {dsts[pair].flat(), srcs[pair].flat()}, {}, gf::detail::run_compressed_pairs}));
      } else if (is_flat(dsts[pair], srcs[pair])) {
        all.emplace_back(flat(dsts[pair]), flat(srcs[pair]));
      } else {
        const gf::untyped_view dst = dsts[pair].view();
        const gf::untyped_view src = srcs[pair].view();
        all.emplace_back(dst, src);
      }
    }
    return all;
  }

  template <class Work>
  void naming_pairs(Work work) const try {
    work();
  } catch (const gf::detail::invalid_piece& cause) {
    using fault = gf::detail::invalid_piece::fault;
    static from_package invalid_argument{"gpuferry._errors", "InvalidArgument"};
    const auto [kind, index, other, cause_length] = cause.found;
    const auto name = [&](std::size_t pair) {
      const std::string place = names_.text(places_[pair]);
      return place.empty() ? "a part" : "the pair" + place;
    };
    std::string message = cause.what();
    if (kind == fault::own) {
      message = name(index) + ": " + message.substr(message.size() - cause_length);
    } else if (kind == fault::same_destination) {
      message = "the destinations of " + name(index) + " and " + name(other) + " overlap";
    } else {
      message =
          "the destination of " + name(index) + " and the source of " + name(other) + " overlap";
    }
    const nb::object error =
        invalid_argument(("gpuferry: " + message).c_str(), names_.key(places_[index]));
    PyErr_SetObject(error.type().ptr(), error.ptr());
    throw nb::python_error{};
  }

  const places& names_;
  std::vector<places::place> places_;
};

}  // namespace gpuferry_python
