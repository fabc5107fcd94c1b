#pragma once

// One shape between two operands, through any of the calls that can move it.

#include <array>
#include <optional>
#include <ostream>
#include <variant>
#include <vector>

#include "scatter/shape.hpp"
#include "support/memory.hpp"

namespace gpuferry_test {

enum class form { pieces, pairs, prepared, prepared_pairs, strided };

inline std::ostream& operator<<(std::ostream& out, form shown) {
  constexpr std::array names{"pieces", "pairs", "prepared", "prepared pairs", "strided"};
  return out << names[static_cast<std::size_t>(shown)];
}

inline std::ostream& print_options(std::ostream& out, const gf::copy_options& options) {
  out << " by " << options.path << (options.pageable == gf::pageable::async ? ", async" : "");
  if (options.kernels == gf::kernels::automatic) return out;
  return out << (options.kernels == gf::kernels::never ? ", no kernels" : ", kernels preferred");
}

/// An operand as one of only two types, which keeps the instantiations few.
using byte_span = std::variant<gf::device_span<byte>, gf::host_span<byte>>;

inline byte_span span_of(region& memory) {
  const operand all = memory.all();
  if (const auto* on_gpu = std::get_if<gf::device_span<byte>>(&all)) return *on_gpu;
  if (const auto* pinned = std::get_if<gf::host_span<byte>>(&all)) return *pinned;
  return gf::host_span<byte>{memory.data(), memory.size()};
}

class scatter_call {
 public:
  scatter_call(form how, region& dst, region& src, const shape& what, gf::copy_options options)
      : how_{how}, dst_{span_of(dst)}, src_{span_of(src)}, what_{what}, options_{options} {
    if (how == form::prepared_pairs) prepared_.emplace(gf::prepare_batch(pairs(), options));
    if (how != form::prepared) return;
    std::visit(
        [&](auto to, auto from) {
          prepared_.emplace(gf::prepare_batch(to, from, what.pieces, options));
        },
        dst_, src_);
  }

  /// The list that it passes is overwritten and freed as soon as the call returns.
  void queue(gf::stream_ref stream) const {
    if (prepared_) return gf::copy(*prepared_, stream);
    if (how_ == form::pairs) return gf::copy_batch(pairs(), stream, options_);
    if (how_ == form::strided) {
      return gf::copy(view(dst_, what_.box->dst), view(src_, what_.box->src), stream, options_);
    }
    std::vector<gf::piece> list = what_.pieces;
    std::visit([&](auto to, auto from) { gf::copy_batch(to, from, list, stream, options_); }, dst_,
               src_);
    for (gf::piece& each : list) static_cast<volatile std::size_t&>(each.count) = 0;
  }

  [[nodiscard]] gf::route explain(gf::stream_ref stream) const {
    if (prepared_) return gf::explain(*prepared_, stream);
    if (how_ == form::pairs) return gf::explain_batch(pairs(), stream, options_);
    if (how_ == form::strided) {
      return gf::explain(view(dst_, what_.box->dst), view(src_, what_.box->src), stream, options_);
    }
    return std::visit(
        [&](auto to, auto from) {
          return gf::explain_batch(to, from, what_.pieces, stream, options_);
        },
        dst_, src_);
  }

 private:
  [[nodiscard]] std::vector<gf::copy_pair> pairs() const {
    std::vector<gf::copy_pair> list;
    std::visit(
        [&](auto to, auto from) {
          for (const gf::piece& each : what_.pieces) {
            list.emplace_back(to.subspan(each.dst_offset, each.count),
                              from.subspan(each.src_offset, each.count));
          }
        },
        dst_, src_);
    return list;
  }

  [[nodiscard]] gf::pitched_span<byte> view(const byte_span& side, box_layout layout) const {
    return std::visit(
        [&](auto memory) {
          return gf::pitched(memory.subspan(layout.offset),
                             {.width = what_.box->width,
                              .height = what_.box->height,
                              .depth = what_.box->depth,
                              .pitch_bytes = layout.pitch,
                              .slice_pitch_bytes = layout.slice_pitch});
        },
        side);
  }

  form how_;
  byte_span dst_;
  byte_span src_;
  shape what_;
  gf::copy_options options_;
  std::optional<gf::prepared_batch> prepared_;
};

}  // namespace gpuferry_test
