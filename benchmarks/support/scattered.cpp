#include "scattered.hpp"

#include <algorithm>
#include <random>
#include <utility>

#include "contenders.hpp"

namespace bench {
namespace {

constexpr std::array<std::size_t, 11> sweep_widths{
    1, 8, 64, 512, 1001, 4 * kib, 32 * kib, 100'003, 256 * kib, 2 * mib, 16 * mib};
constexpr std::array<std::size_t, 6> sweep_counts{1, 2, 4, 16, 256, 4096};
constexpr std::size_t largest_sweep_total = 256 * mib;
/// A sweep has hundreds of cases, so each gets this part of the usual time.
constexpr double sweep_time_share = 1.0 / 6;

comparison sweep_plan(const scattered_copy& job, order visit, library_form form, bool engines) {
  std::vector<contender> others{job.loop()};
  if (visit == order::rows) {
    others.push_back(job.driver_2d());
  } else if (has_driver_batch()) {
    others.push_back(job.driver_batch());
  }
  if (engines) {
    others.emplace_back(form(job, {.kernels = gf::kernels::prefer}).who).name = "prefer";
    others.emplace_back(form(job, {.kernels = gf::kernels::never}).who).name = "never";
  }
  comparison plan = against(job, form, std::move(others));
  plan.min_samples = 5;
  return plan;
}

}  // namespace

std::string to_string(trip way) {
  constexpr std::array names{"up", "down", "local", "pageable_up", "pageable_down"};
  return names.at(static_cast<std::size_t>(way));
}

slots slots::spaced(std::size_t width, std::size_t count) {
  const std::size_t pitch = width + std::clamp<std::size_t>(width, 16, 4 * kib);
  return {.width = width, .count = count, .dst_pitch = pitch, .src_pitch = pitch};
}

slots slots::limited_to(std::size_t capacity) const {
  slots fewer = *this;
  fewer.count = std::min(count, (capacity - guard) / std::max(dst_pitch, src_pitch));
  return fewer;
}

scattered_copy::scattered_copy(workspace& work, trip way, slots shape, order visit)
    : work_{&work},
      way_{way},
      shape_{shape},
      pieces_{std::make_shared<std::vector<gf::piece>>()},
      result_{std::make_shared<placement>()} {
  *result_ = {shape.width, shape.dst_pitch, std::vector<std::size_t>(shape.count)};
  auto& sources = result_->sources;
  std::mt19937_64 random{shape.count};
  for (std::size_t i = 0; i < shape.count; ++i) sources[i] = i * shape.src_pitch;
  if (visit == order::shuffled) std::shuffle(sources.begin(), sources.end(), random);

  pieces_->reserve(shape.count);
  for (std::size_t i = 0; i < shape.count; ++i) {
    pieces_->push_back({i * shape.dst_pitch, sources[i], shape.width});
  }
  if (visit == order::shuffled) std::shuffle(pieces_->begin(), pieces_->end(), random);
}

contender scattered_copy::library(action call) const {
  region written = plain_dst();
  written.data = with_operands([](auto dst, auto) { return dst.data(); });
  return {.name = "library",
          .call = std::move(call),
          .wait = [&lane = stream()] { lane.synchronize(); },
          .destinations = {written},
          .scattered = result_};
}

contender scattered_copy::loop() const {
  return baseline(
      "loop", [dst = plain_dst().data, src = plain_src(), list = pieces_, lane = stream().get()] {
        for (const gf::piece& each : *list) {
          plain_copy(dst + each.dst_offset, src + each.src_offset, each.count, lane);
        }
      });
}

contender scattered_copy::driver_batch() const {
  if (!has_driver_batch()) throw skipped{"cudaMemcpyBatchAsync needs CUDA 12.8"};
  std::byte* const dst = plain_dst().data;
  const std::byte* const src = plain_src();
  plain_batch batch;
  for (const gf::piece& each : *pieces_) {
    batch.add(dst + each.dst_offset, src + each.src_offset, each.count);
  }
  return baseline("driver", [batch, lane = stream().get()]() mutable { batch.copy(lane); });
}

contender scattered_copy::driver_2d() const {
  return baseline(
      "driver", [dst = plain_dst().data, src = plain_src(), rows = shape_, lane = stream().get()] {
        check(cudaMemcpy2DAsync(dst, rows.dst_pitch, src, rows.src_pitch, rows.width, rows.count,
                                cudaMemcpyDefault, lane));
      });
}

region scattered_copy::plain_dst() const {
  const std::size_t bytes = shape_.dst_bytes();
  if (way_ == trip::down) return {work_->plain_pinned_sink(), bytes};
  if (way_ == trip::pageable_down) return {work_->pageable_sink(bytes, 1).data(), bytes};
  return work_->device_sink_region(bytes);
}

const std::byte* scattered_copy::plain_src() const {
  if (way_ == trip::up) return work_->plain_pinned_source();
  if (way_ == trip::pageable_up) return work_->data().first(shape_.src_bytes()).data();
  return work_->device_source().data();
}

contender scattered_copy::baseline(std::string name, action call) const {
  return {.name = std::move(name),
          .call = std::move(call),
          .wait = plain_wait(stream().get()),
          .destinations = {plain_dst()},
          .scattered = result_};
}

bool has_driver_batch() {
  int driver = 0;
  check(cudaDriverGetVersion(&driver));
  return std::min(driver, CUDART_VERSION) >= 12080;
}

explained one_shot_batch(const scattered_copy& job, gf::copy_options how) {
  return job.with_operands([&](auto dst, auto src) {
    return explained{job.library([dst, src, how, pieces = job.pieces(), &stream = job.stream()] {
                       gf::copy_batch(dst, src, *pieces, stream, how);
                     }),
                     gf::explain_batch(dst, src, *job.pieces(), job.stream(), how).engine};
  });
}

explained prepared_batch(const scattered_copy& job, gf::copy_options how) {
  const auto batch = std::make_shared<gf::prepared_batch>(job.with_operands(
      [&](auto dst, auto src) { return gf::prepare_batch(dst, src, *job.pieces(), how); }));
  return {job.library([batch, &stream = job.stream()] { gf::copy(*batch, stream); }),
          gf::explain(*batch, job.stream()).engine};
}

comparison against(const scattered_copy& job, library_form form, std::vector<contender> others) {
  explained ours = form(job, {});
  others.insert(others.begin(), std::move(ours.who));
  return {.contenders = std::move(others),
          .min_samples = 10,
          .label = gf::to_string(ours.engine),
          .equal_time = true};
}

void add_sweep(registry& all, const std::string& family, order visit, library_form form) {
  const options chosen = all.chosen();
  for (const trip way : all_trips) {
    for (const std::size_t count : sweep_counts) {
      std::vector<std::size_t> widths;
      for (const std::size_t width : sweep_widths) {
        const bool fits = slots::spaced(width, count).dst_bytes() <= chosen.max_size;
        if (fits && width * count <= largest_sweep_total) widths.push_back(width);
      }
      all.add(family + "/" + to_string(way) + "/" + std::to_string(count) + "x", widths,
              [=](benchmark::State& state, workspace& work, std::size_t width) {
                const scattered_copy job{work, way, slots::spaced(width, count), visit};
                state.counters["count"] = static_cast<double>(count);
                compare(state, sweep_plan(job, visit, form, chosen.engines), work.data(),
                        chosen.sample_time * sweep_time_share);
              });
    }
  }
}

}  // namespace bench
