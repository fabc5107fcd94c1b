#pragma once

// The classes behind gpuferry.mpi.

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/unique_ptr.h>

#include <cstddef>
#include <exception>
#include <memory>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "rank_operands.hpp"
#include "submission.hpp"

namespace gpuferry_python {

using gf::detail::handle_of;
using gf::detail::opaque_ptr;
using gf::mpi::collective;
using mpi_impl::attempt;

/// Owns one of the library's objects, whose end may wait for MPI or CUDA.
template <class State>
struct ended_without_gil : opaque_ptr<State> {
  ended_without_gil() = default;
  ended_without_gil(const ended_without_gil&) = delete;
  ended_without_gil& operator=(const ended_without_gil&) = delete;
  ~ended_without_gil() {
    without_gil([&] { own() = {}; });
  }

  opaque_ptr<State>& own() noexcept { return *this; }
};

inline nb::tuple tuple_of(const gf::mpi::status& found) {
  return nb::make_tuple(found.rank, found.tag, found.count, to_string(found.transport),
                        found.compressed);
}

/// A collective's arguments, read so that a bad one fails it on every rank.
class rank_collective {
 public:
  /// `detail` is the root, the reduction, or the two lists of counts if there are any.
  rank_collective(collective what, nb::handle dst, nb::handle src, nb::handle detail,
                  const nb::tuple& keywords)
      : call_{what, 1}, is_in_place_{dst.is(src)} {
    attempt(call_.failure, [&] {
      options_.emplace(keywords);
      dst_ =
          rank_operand(dst, is_in_place_ ? "array" : "destination", what != collective::broadcast);
      src_ = is_in_place_ ? dst_ : rank_operand(src, "source", false);
      describe_call(detail);
    });
  }

  void run(const mpi_impl::group_ref* ranks) {
    const bool is_written =
        call_.what != collective::broadcast || call_.root != mpi_impl::rank_in(ranks);
    std::optional<submission> order;
    attempt(call_.failure, [&] {
      if (is_written && dst_.unwritable != nullptr) {
        raise(PyExc_ValueError, format("the array %s", dst_.unwritable));
      }
      order.emplace(*options_, std::span{&dst_, is_written ? 1U : 0U}, std::span{&src_, 1});
    });
    without_gil([&] {
      gf::detail::stream_handle stream;
      std::optional<dense_operand> dst;
      std::optional<dense_operand> src;
      attempt(call_.failure, [&] {
        const gf::stream_ref own = order->join_streams();
        stream = handle_of(own);
        dst.emplace(dst_, own, is_in_place_);
        call_.operands = {dst->memory(),
                          (is_in_place_ ? *dst : src.emplace(src_, own, true)).memory()};
      });
      mpi_impl::join_collective(ranks, call_, stream);
      if (is_written) {
        dst->write_back();
      }
    });
    order->note_writes();
  }

 private:
  void describe_call(nb::handle detail) {
    static from_package read_detail{"gpuferry.mpi", "_read_detail"};
    static const nb::handle sum = interned("sum");
    if (!dst_.dtype.is(src_.dtype)) {
      raise(PyExc_TypeError, "the destination has the dtype " + text_of(dst_.dtype) +
                                 ", but the source " + text_of(src_.dtype));
    }
    call_.element_size = src_.itemsize;
    call_.kind = kind_of(src_.dtype);
    call_.signature = signature_of(src_, call_.what == collective::all_to_all ? 1 : 0);
    const nb::object read = detail.is(sum) || call_.what == collective::all_gather
                                ? nb::int_{0}
                                : read_detail(static_cast<int>(call_.what), detail);
    if (call_.what == collective::broadcast) {
      call_.root = nb::cast<int>(read);
    } else if (call_.what == collective::all_reduce) {
      describe_reduction(nb::cast<int>(read));
    } else if (call_.what == collective::all_gather) {
      require_rows_alike(dst_.rank() == src_.rank() + 1 ? 0 : 1);
    } else {
      require_rows_alike(1);
      read_counts(read);
    }
  }

  void describe_reduction(int how) {
    const auto type = reduce_type_of(src_.dtype);
    if (!type) {
      raise(PyExc_TypeError,
            "all_reduce takes integers, float16, bfloat16, float32 and float64, not " +
                text_of(src_.dtype));
    }
    require_shapes(dst_.has_shape_of(src_));
    call_.type = *type;
    call_.how = static_cast<gf::detail::reduce_op>(how);
  }

  /// The destination's rows must be the source's axes from `first` on.
  void require_rows_alike(std::size_t first) const {
    require_shapes(dst_.rank() != 0 && src_.rank() >= first &&
                   std::ranges::equal(dst_.extents().subspan(1), src_.extents().subspan(first)));
  }

  void require_shapes(bool match) const {
    if (!match) {
      raise(PyExc_ValueError, "the destination has the shape " + shape_text(dst_.extents()) +
                                  ", which does not suit the source's, " +
                                  shape_text(src_.extents()));
    }
  }

  /// The library takes each row for one element.
  void read_counts(const nb::object& lists) {
    counts_ = nb::cast<std::vector<std::vector<std::size_t>>>(lists);
    for (const std::int64_t extent : src_.extents().subspan(1)) {
      call_.element_size *= static_cast<std::size_t>(extent);
    }
    if (call_.element_size == 0) {
      call_.element_size = 1;
      for (std::vector<std::size_t>& each : counts_) {
        std::ranges::fill(each, 0);
      }
    }
    if (!counts_.empty()) {
      call_.counts = {{counts_[0], counts_[1]}};
    }
  }

  mpi_impl::collective_args call_;
  bool is_in_place_;
  std::optional<call_options> options_;
  array dst_{};
  array src_{};
  std::vector<std::vector<std::size_t>> counts_;
};

class rank_request {
 public:
  /// Whether it has finished, however.
  bool advance(bool to_end) {
    bool finished = false;
    without_gil([&] { finished = mpi_impl::advance_request(started.get(), to_end); });
    if (finished) {
      std::exchange(kept, {}).clear();
    }
    return finished;
  }

  [[nodiscard]] nb::tuple status() const {
    gf::mpi::status found;
    without_gil([&] { found = mpi_impl::status_of(started.get()); });
    return tuple_of(found);
  }

  std::vector<nb::object> kept;  ///< Outlives the next.
  ended_without_gil<mpi_impl::request_ref> started;
};

class rank_exchange {
 public:
  void start(const nb::tuple& keywords) {
    const call_options options{keywords};
    const submission order{options, receives, sends};
    std::exception_ptr failure;
    attempt(failure, [&] {
      require_unmoved(sends);
      require_unmoved(receives);
    });
    without_gil(
        [&] { mpi_impl::start_exchange(state.get(), handle_of(order.join_streams()), failure); });
    order.note_writes();
  }

  bool advance(bool to_end) {
    bool finished = false;
    without_gil([&] { finished = mpi_impl::advance_exchange(state.get(), to_end); });
    return finished;
  }

  std::vector<array> sends;
  std::vector<array> receives;
  std::vector<nb::object> kept;  ///< Outlives the next.
  ended_without_gil<mpi_impl::halo_exchange> state;

 private:
  /// Unlike other arrays, a tensor can lose its memory while it is held.
  static void require_unmoved(std::span<const array> faces) {
    for (const array& each : faces) {
      if (array now{each.object};
          each.kind == framework::torch &&
          (!pytorch::get().locate(each.object, now) || now.data != each.data)) {
        throw gf::invalid_argument{
            "a face's tensor has been resized or given other memory; prepare the exchange again"};
      }
    }
  }
};

class rank_group {
 public:
  rank_group(MPI_Fint over, bool ipc, bool cuda_aware, bool force_cuda_aware,
             bool progress_thread) {
    without_gil([&] {
      ranks_.own() = mpi_impl::open_group(mpi_impl::from_fortran(over),
                                          {ipc, cuda_aware, force_cuda_aware, progress_thread});
    });
  }

  /// A side that the call lacks has no rank.
  nb::tuple send_and_receive(nb::handle dst, std::optional<int> from, nb::handle src,
                             std::optional<int> to, int tag, const nb::tuple& keywords,
                             bool may_compress) {
    const call_options options{keywords};
    side received{dst, from, tag, true};
    side sent{src, to, tag, false};
    const submission order{options, received.arrays(), sent.arrays()};
    gf::mpi::status found;
    without_gil([&] {
      found = mpi_impl::send_and_receive(ranks_.get(), received.get(), sent.get(),
                                         handle_of(order.join_streams()), permitting(may_compress));
    });
    order.note_writes();
    return tuple_of(found);
  }

  std::unique_ptr<rank_request> start(nb::handle given, int other, int tag, bool receives,
                                      const nb::tuple& keywords, bool may_compress) {
    const call_options options{keywords};
    side own{given, other, tag, receives};
    const submission order{options, own.arrays().first(receives ? 1 : 0), own.arrays()};
    auto made = std::make_unique<rank_request>();
    keep(own.operand, made->kept);
    without_gil([&] {
      const gf::detail::stream_handle stream = handle_of(order.join_streams());
      made->started.own() = receives ? mpi_impl::start_receive(ranks_.get(), *own.get(), stream)
                                     : mpi_impl::start_send(ranks_.get(), *own.get(), stream,
                                                            permitting(may_compress));
    });
    order.note_writes();
    return made;
  }

  void join(int what, nb::handle dst, nb::handle src, nb::handle detail,
            const nb::tuple& keywords) {
    rank_collective{static_cast<collective>(what), dst, src, detail, keywords}.run(ranks_.get());
  }

  std::unique_ptr<rank_exchange> prepare_exchange(nb::handle sends, nb::handle receives) {
    static from_package read_faces{"gpuferry.mpi", "_read_faces"};
    auto made = std::make_unique<rank_exchange>();
    const auto read = [&](nb::handle faces, std::vector<array>& arrays, bool is_written) {
      std::vector<mpi_impl::addressed_memory> all;
      for (const nb::handle face : read_faces(faces)) {
        const auto [given, rank, tag] = nb::cast<std::tuple<nb::handle, int, int>>(face);
        keep(arrays.emplace_back(rank_operand(given, "face", is_written)), made->kept);
        all.push_back({typed(arrays.back()), rank, tag});
      }
      return all;
    };
    std::vector<mpi_impl::addressed_memory> sent;
    std::vector<mpi_impl::addressed_memory> received;
    std::exception_ptr failure;
    attempt(failure, [&] {
      sent = read(sends, made->sends, false);
      received = read(receives, made->receives, true);
    });
    without_gil([&] {
      made->state.own() = mpi_impl::prepare_exchange(ranks_.get(), {sent, received, failure});
    });
    mpi_impl::give_up(*made->state.get());  // The garbage collector must not wait for a neighbour.
    return made;
  }

  nb::tuple explain(nb::handle given, int other, bool may_compress) {
    const array operand = rank_operand(given, "array", false);
    const float_format type = float_format_of(operand.dtype);
    if (!operand.is_dense()) {
      raise(PyExc_ValueError,
            "explain takes a contiguous array; any other is packed into one first");
    }
    gf::mpi::route found;
    without_gil([&] {
      found = mpi_impl::explain_message(ranks_.get(), operand.flat(), other, type,
                                        permitting(may_compress));
    });
    return nb::make_tuple(to_string(found.transport), found.reason, found.compressed,
                          found.advances_alone);
  }

 private:
  struct side {
    side(nb::handle given, std::optional<int> rank, int tag, bool is_written) {
      if (rank) {
        operand = rank_operand(given, is_written ? "destination" : "source", is_written);
        addressed = {typed(operand), *rank, tag};
      }
    }

    [[nodiscard]] std::span<array> arrays() { return {&operand, addressed ? 1U : 0U}; }
    [[nodiscard]] const mpi_impl::addressed_memory* get() const {
      return addressed ? &*addressed : nullptr;
    }

    array operand{};
    std::optional<mpi_impl::addressed_memory> addressed;
  };

  static gf::copy_options permitting(bool may_compress) {
    return {.compression = may_compress ? gf::compression::lossless : gf::compression::none};
  }

  ended_without_gil<mpi_impl::group_ref> ranks_;
};

inline void bind_ranks(nb::module_& module) {
  const auto any = nb::arg().none();
  const auto arg = nb::arg();
  module.def("mpi_library", [] {
    std::array<char, MPI_MAX_LIBRARY_VERSION_STRING + 1> text{};
    int length = 0;
    MPI_Get_library_version(text.data(), &length);
    return std::string{text.data()};
  });
  nb::class_<rank_request>(module, "Request")
      .def("advance", &rank_request::advance)
      .def("status", &rank_request::status)
      .def("keep_for_good", [](nb::handle self) { self.inc_ref(); });
  nb::class_<rank_exchange>(module, "Exchange")
      .def("start", &rank_exchange::start)
      .def("advance", &rank_exchange::advance);
  nb::class_<rank_group>(module, "Ranks")
      .def(nb::init<MPI_Fint, bool, bool, bool, bool>())
      .def("send_and_receive", &rank_group::send_and_receive, any, any, any, any, arg, arg, arg)
      .def("start", &rank_group::start, any, arg, arg, arg, arg, arg)
      .def("join", &rank_group::join, arg, any, any, any, arg)
      .def("prepare_exchange", &rank_group::prepare_exchange, any, any)
      .def("explain", &rank_group::explain, any, arg, arg);
}

}  // namespace gpuferry_python
