#pragma once

// What the batch and strided suites share: a copy of equal pieces, its baselines and the sweep.

#include <gpuferry/gpuferry.hpp>

#include <array>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "comparison.hpp"
#include "registry.hpp"
#include "workspace.hpp"

namespace bench {

/// Host memory is pinned unless the name says otherwise; `local` stays on one GPU.
enum class trip { up, down, local, pageable_up, pageable_down };

inline constexpr std::array all_trips{trip::up, trip::down, trip::local, trip::pageable_up,
                                      trip::pageable_down};

std::string to_string(trip way);

/// `count` slots on each side, a pitch apart, of which the first `width` bytes are copied.
struct slots {
  /// With a gap after every piece, so that no two merge.
  static slots spaced(std::size_t width, std::size_t count);

  /// The last slot is followed by bytes that must stay untouched too.
  [[nodiscard]] std::size_t dst_bytes() const { return count * dst_pitch + guard; }
  [[nodiscard]] std::size_t src_bytes() const { return count * src_pitch; }
  /// With as many slots as memory of `capacity` bytes holds, if that is fewer.
  [[nodiscard]] slots limited_to(std::size_t capacity) const;

  static constexpr std::size_t guard = 64;

  std::size_t width = 0;
  std::size_t count = 0;
  std::size_t dst_pitch = 0;
  std::size_t src_pitch = 0;
};

enum class order { rows, shuffled };

/// One scattered copy in the workspace's memory, and the ways of doing it.
class scattered_copy {
 public:
  scattered_copy(workspace& work, trip way, slots shape, order visit);

  [[nodiscard]] const slots& shape() const { return shape_; }
  [[nodiscard]] gf::stream& stream() const { return work_->stream(); }
  [[nodiscard]] std::shared_ptr<const std::vector<gf::piece>> pieces() const { return pieces_; }

  /// Returns `use(dst, src)`, given the library's operands.
  template <class Use>
  [[nodiscard]] auto with_operands(const Use& use) const {
    const std::size_t to = shape_.dst_bytes();
    const std::size_t from = shape_.src_bytes();
    workspace& work = *work_;
    switch (way_) {
      case trip::up:
        return use(work.device_sink().first(to), work.pinned_source().first(from));
      case trip::down:
        return use(work.pinned_sink().first(to), work.device_source().first(from));
      case trip::pageable_up:
        return use(work.device_sink().first(to), work.data().first(from));
      case trip::pageable_down:
        return use(work.pageable_sink(to), work.device_source().first(from));
      case trip::local:
        break;
    }
    return use(work.device_sink().first(to), work.device_source().first(from));
  }

  /// `call` copies between the operands of `with_operands`, on `stream()`.
  [[nodiscard]] contender library(action call) const;
  /// "loop": cudaMemcpyAsync for each piece.
  [[nodiscard]] contender loop() const;
  /// "driver": cudaMemcpyBatchAsync. Throws `skipped` unless `has_driver_batch()`.
  [[nodiscard]] contender driver_batch() const;
  /// "driver": cudaMemcpy2DAsync, for `order::rows`.
  [[nodiscard]] contender driver_2d() const;

 private:
  [[nodiscard]] region plain_dst() const;
  [[nodiscard]] const std::byte* plain_src() const;
  [[nodiscard]] contender baseline(std::string name, action call) const;

  workspace* work_;
  trip way_;
  slots shape_;
  std::shared_ptr<std::vector<gf::piece>> pieces_;
  std::shared_ptr<placement> result_;
};

/// Whether both the toolkit and the driver have cudaMemcpyBatchAsync, which came with CUDA 12.8.
bool has_driver_batch();

/// The library as a contender, and the engine that it says it will use.
struct explained {
  contender who;
  gf::engine engine{};
};

using library_form = explained (*)(const scattered_copy&, gf::copy_options);

explained one_shot_batch(const scattered_copy& job, gf::copy_options how);
explained prepared_batch(const scattered_copy& job, gf::copy_options how);

/// The library by its own choice of engine, which becomes the label, against `others`.
comparison against(const scattered_copy& job, library_form form, std::vector<contender> others);

/// Registers "<family>/<trip>/<count>x/<piece size>" for every trip, count and size: the library
/// against a loop and the driver's call for that order. `options::engines` adds the contenders
/// "prefer" and "never".
void add_sweep(registry& all, const std::string& family, order visit, library_form form);

}  // namespace bench
