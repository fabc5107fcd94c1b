#pragma once

// The table of ways that most tests walk through, and one call with its expected result.

#include <array>
#include <optional>
#include <ostream>
#include <vector>

#include "scatter/scatter_call.hpp"
#include "support/all.hpp"

namespace gpuferry_test {

inline constexpr std::array kernel_choices{gf::kernels::automatic, gf::kernels::never,
                                           gf::kernels::prefer};
inline constexpr gf::copy_options with_kernels{.kernels = gf::kernels::prefer};

/// How much of a pageable region is pinned with gf::host_registration.
enum class registered { none, middle, all };

struct side {
  place where;
  registered pinning = registered::none;

  [[nodiscard]] bool pageable() const {
    return where.what == kind::pageable && pinning != registered::all;
  }

  friend std::ostream& operator<<(std::ostream& out, const side& shown) {
    constexpr std::array notes{"", " partly registered", " registered"};
    return out << shown.where << notes[static_cast<std::size_t>(shown.pinning)];
  }
};

inline constexpr side gpu_side{{kind::device}};
inline constexpr side peer_side{{kind::device, 1}};
inline constexpr side pinned_side{{kind::pinned}};
inline constexpr side pageable_side{{kind::pageable}};

struct way {
  side dst;
  side src;
  gf::copy_options options{};

  [[nodiscard]] bool pageable() const { return dst.pageable() || src.pageable(); }
  [[nodiscard]] bool returns_early() const {
    return copy_case{dst.where, src.where, options}.batch_returns_early();
  }

  friend std::ostream& operator<<(std::ostream& out, const way& shown) {
    return print_options(out << shown.src << " to " << shown.dst, shown.options);
  }
};

/// Each direction that this machine can run, with and without kernels.
inline std::vector<way> every_way() {
  std::vector<way> directions{
      {gpu_side, gpu_side},
      {{{kind::pool}}, {{kind::pool}}, {.path = gf::path::host_staged}},
      {gpu_side, pinned_side},
      {pinned_side, gpu_side},
      {gpu_side, pageable_side},
      {pageable_side, gpu_side},
      {gpu_side, pageable_side, async_form},
      {pageable_side, gpu_side, async_form},
  };
  if (gpu_count() > 1) {
    directions.insert(directions.end(), {{peer_side, gpu_side}, {{{kind::pool}}, peer_side}});
  }
  std::vector<way> ways{{pinned_side, pageable_side}, {pageable_side, pinned_side, async_form}};
  for (way each : directions) {
    for (const gf::kernels choice : {gf::kernels::never, gf::kernels::prefer}) {
      each.options.kernels = choice;
      ways.push_back(each);
    }
  }
  return ways;
}

/// A shape and the call that moves it.
struct job {
  form how;
  shape what;

  friend std::ostream& operator<<(std::ostream& out, const job& shown) {
    return out << shown.how << ": " << shown.what;
  }
};

/// One job of each form, of `count` pieces or rows of about `size` units. `count` is even.
inline std::vector<job> every_form(std::size_t count, std::size_t size, std::size_t unit = 1) {
  shape pieces = scattered(count, size / 2, size * 3 / 2);
  for (gf::piece& each : pieces.pieces) {
    each = {each.dst_offset * unit, each.src_offset * unit, each.count * unit};
  }
  return {{form::pieces, pieces},
          {form::pairs, pieces},
          {form::prepared, pieces},
          {form::strided, padded_box(size * unit, count / 2, 2, unit)}};
}

/// A job between two fresh regions, whose gaps, padding and ends must stay as they are.
class scatter_transfer {
 public:
  scatter_transfer(const way& by, const job& work)
      : what_{work.what},
        source_{pattern(what_.reach(&gf::piece::src_offset) + guard, 1)},
        before_{pattern(what_.reach(&gf::piece::dst_offset) + guard, 2)},
        dst_{by.dst.where, before_},
        src_{by.src.where, source_} {
    pin(dst_pin_, dst_, by.dst.pinning);
    pin(src_pin_, src_, by.src.pinning);
    call_.emplace(work.how, dst_, src_, what_, by.options);
  }

  void queue(gf::stream_ref stream) const { call_->queue(stream); }
  [[nodiscard]] gf::route explain(gf::stream_ref stream) const { return call_->explain(stream); }
  void drop_call() { call_.reset(); }

  [[nodiscard]] region& dst() { return dst_; }
  [[nodiscard]] region& src() { return src_; }
  [[nodiscard]] const bytes& source() const { return source_; }
  [[nodiscard]] const bytes& before() const { return before_; }
  [[nodiscard]] bytes after() const {
    bytes model = before_;
    what_.apply(model, source_);
    return model;
  }

  /// Gives the source new contents, and puts the destination back as it was.
  void refresh() {
    source_ = pattern(source_.size(), ++seed_);
    src_.write(source_);
    dst_.write(before_);
  }

  void check_arrived() const {
    CHECK_BYTES(dst_.read(), after());
    CHECK_BYTES(src_.read(), source_);
  }

  void check_untouched() const { CHECK_BYTES(dst_.read(), before_); }

  void run(gf::stream_ref stream) const {
    queue(stream);
    stream.synchronize();
    check_arrived();
  }

 private:
  static constexpr std::size_t guard = 131;

  static void pin(std::optional<gf::host_registration>& into, region& memory, registered part) {
    if (part == registered::none) return;
    const std::size_t margin = part == registered::middle ? memory.size() / 3 : 0;
    const std::span<byte> range{memory.data() + margin, memory.size() - 2 * margin};
    into.emplace(range);
  }

  shape what_;
  std::uint64_t seed_ = 2;
  bytes source_;
  bytes before_;
  region dst_;
  region src_;
  std::optional<gf::host_registration> dst_pin_;
  std::optional<gf::host_registration> src_pin_;
  std::optional<scatter_call> call_;
};

inline void check_ways(const job& work, const std::vector<way>& ways = every_way()) {
  const gf::stream stream{gf::device{0}};
  for (const way& by : ways) {
    CAPTURE(by, work);
    CHECK_NOTHROW(scatter_transfer{by, work}.run(stream));
  }
}

inline std::uint64_t launches() { return sim()->calls("cuLaunchKernelEx"); }

/// The simulator's count of the calls that give work to a copy engine.
inline std::uint64_t engine_calls() {
  std::uint64_t sum = 0;
  for (const char* name :
       {"cuMemcpyAsync", "cuMemcpyHtoDAsync", "cuMemcpyDtoHAsync", "cuMemcpyDtoDAsync",
        "cuMemcpyPeerAsync", "cuMemcpy2DAsync", "cuMemcpyBatchAsync"}) {
    sum += sim()->calls(name);
  }
  return sum;
}

/// Checks that a job is explained and done as the flat copy of its bytes is.
inline void check_is_flat(const job& work) {
  const gf::stream stream{gf::device{0}};
  for (const way& by : {way{gpu_side, gpu_side}, way{gpu_side, pinned_side}}) {
    CAPTURE(by, work);
    const scatter_transfer attempt{by, work};
    CHECK(attempt.explain(stream).engine == gf::engine::copy_engine);
    if (simulated()) sim()->reset_calls();
    attempt.run(stream);
    if (!simulated()) continue;
    CHECK(engine_calls() == 1);
    CHECK(launches() + sim()->calls("cuMemcpy2DAsync") + sim()->calls("cuMemcpyBatchAsync") == 0);
  }
}

template <class T>
std::vector<T> elements_of(const gf::device_buffer<T>& buffer) {
  std::vector<T> result(buffer.size());
  const bytes raw = read_device(buffer.data(), buffer.size_bytes(), buffer.device().id());
  std::memcpy(result.data(), raw.data(), raw.size());
  return result;
}

/// A buffer on GPU 0 that holds first, first + 1, and so on.
inline gf::device_buffer<int> counting_buffer(std::size_t size, int first = 0) {
  std::vector<int> values(size);
  std::iota(values.begin(), values.end(), first);
  gf::device_buffer<int> buffer(size, gf::device{0});
  write_device(buffer.data(), {reinterpret_cast<const byte*>(values.data()), buffer.size_bytes()},
               0);
  return buffer;
}

}  // namespace gpuferry_test
