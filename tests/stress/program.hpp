#pragma once

// A random program of flat, routed, scattered, layered and strided copies, collectives, fills,
// graphs, plain CUDA copies, host functions, events and destructions, in host callbacks too, on
// streams of any context. It runs beside a plain host model.

#include <array>
#include <memory>
#include <numeric>
#include <optional>
#include <random>
#include <sstream>
#include <stdexcept>
#include <thread>
#include <vector>

#include "random_shape.hpp"
#include "routes/collective_call.hpp"
#include "scatter/scatter_call.hpp"
#include "support/callback.hpp"
#include "support/foreign_context.hpp"
#include "support/machine.hpp"

namespace gpuferry_test {

/// One thread's program. It orders its streams exactly where a correct caller must, and no more.
class random_program {
 public:
  /// `shared` is memory that every thread reads and none writes. `alone` says that there is no
  /// other.
  random_program(std::uint64_t seed, std::size_t max_size, const std::vector<int>& devices,
                 region& shared, const bytes& shared_contents, bool alone)
      : random_{seed},
        max_size_{max_size},
        devices_{devices},
        shared_{shared},
        shared_contents_{shared_contents},
        alone_{alone},
        lanes_(1 + below(3)),
        slots_(3 + below(3)) {
    for (lane& each : lanes_) open(each);
    for (slot& each : slots_) allocate(each);
  }

  /// Throws, with the steps taken, if the library fails or a byte is wrong.
  void run(int steps) {
    try {
      for (int i = 0; i < steps; ++i) step();
      for (slot& each : slots_) verify(each);
      settle();
    } catch (const std::exception& error) {
      settle();
      throw std::runtime_error{log_.str() + error.what()};
    }
  }

 private:
  struct lane {
    std::unique_ptr<gf::stream> owned;  // One of these two.
    std::unique_ptr<foreign_context> foreign;
    std::optional<gf::stream_ref> stream;
    bool green = false;
    int id = 0;
  };

  struct access {
    int lane_id;
    bool writes;
    std::shared_ptr<gf::event> done;
  };

  struct slot {
    std::unique_ptr<region> memory;
    bytes model;
    std::vector<access> accesses;  // The last write, and the reads since.
  };

  struct scatter_step {
    slot* dst;
    slot* src;
    shape what;
    scatter_call call;
  };

  std::size_t below(std::size_t limit) { return random_() % limit; }

  template <class Range>
  auto& any_of(Range& range) {
    return range[below(std::size(range))];
  }

  void step() {
    const std::size_t roll = below(112);
    if (roll >= 106) return write_by_host_function(any_of(slots_), any_of(slots_), any_of(lanes_));
    if (roll >= 100) return copy_from_dropped_buffer(any_of(slots_), any_of(lanes_));
    if (roll < 4) return collect();
    if (roll < 9) return copy_by_graph(any_of(slots_), any_of(slots_), any_of(lanes_));
    if (roll < 11) return exchange();
    if (roll < 17) return copy_views(any_of(slots_), any_of(slots_), any_of(lanes_));
    if (roll < 21) return copy_layers(any_of(slots_), any_of(slots_), any_of(lanes_));
    if (roll < 23) return fill_view(any_of(slots_), any_of(lanes_));
    if (roll < 39) return copy_between(any_of(slots_), any_of(slots_), any_of(lanes_));
    if (roll < 52) return scatter(any_of(slots_), any_of(slots_), any_of(lanes_));
    if (roll < 58) return repeat_scatter(any_of(lanes_));
    if (roll < 64) return copy_shared(any_of(slots_), any_of(lanes_));
    if (roll < 72) return fill(any_of(slots_), any_of(lanes_));
    if (roll < 84) return allocate(any_of(slots_));
    if (roll < 89) return open(any_of(lanes_));
    if (roll < 94) return verify(any_of(slots_));
    if (roll < 99) return any_of(lanes_).stream->wait(*any_of(lanes_).stream);
    log_ << "trim\n";
    gf::trim();
  }

  /// Replaces a stream, whatever it has in flight.
  void open(lane& target) { open(target, any_of(devices_)); }

  void open(lane& target, int device) {
    if (target.foreign) {  // Its events die with it.
      target.stream->synchronize();
      if (!target.green) finish_callbacks();
      for (slot& each : slots_) {
        std::erase_if(each.accesses, [&](const access& old) { return old.lane_id == target.id; });
      }
    }
    lane old = std::exchange(target, {});
    target.id = ++lanes_opened_;
    // A real GPU takes a tenth of a second to make a context that is not green, and only a green
    // one may be destroyed while other threads use the library.
    const bool green = below(10) != 0 && foreign_context::can_be_green();
    if (below(green ? 10 : simulated() ? 2 : 40) == 0 && !under_shim() && (green || alone_)) {
      target.green = green;
      target.foreign = std::make_unique<foreign_context>(device, green);
      target.stream = target.foreign->stream();
    } else {
      target.owned = std::make_unique<gf::stream>(gf::device{device});
      target.stream = *target.owned;
    }
    log_ << (!target.foreign ? ""
             : green         ? "green "
                             : "foreign ")
         << "stream " << target.id << " on GPU " << device << '\n';
    if (old.owned) destroy(std::move(old.owned), target);
  }

  /// Destroys an object of the library's: now, or in a host function on that stream.
  template <class T>
  void destroy(std::unique_ptr<T> object, const lane& on) {
    if (below(3) != 0) return;
    log_ << "destroy the old one in a callback on " << on.id << '\n';
    used_callbacks_ = true;
    destroy_in_callback(*on.stream, std::pair{callbacks_, std::move(object)});
  }

  /// Replaces a region. Only memory that the library does not own has to be idle first.
  void allocate(slot& target) {
    static constexpr std::array kinds{kind::device, kind::device,   kind::pool,    kind::pool,
                                      kind::pinned, kind::pageable, kind::pageable};
    allocate(target, any_of(kinds), *any_of(lanes_).stream);
  }

  void allocate(slot& target, kind what, gf::stream_ref stream) {
    if (target.memory && !target.memory->where().owned_by_library()) wait_until_idle(target);
    if (latest_ && (latest_->dst == &target || latest_->src == &target)) latest_.reset();
    if (target.memory && target.memory->where().owned_by_library()) {
      destroy(std::move(target.memory), any_of(lanes_));
    }
    target = {};

    const place where{what, stream.device().id()};
    const std::size_t size = max_size_ / 2 + below(max_size_ / 2);
    log_ << name(target) << " = " << where << " of " << size << '\n';
    target.memory = std::make_unique<region>(where, size, stream);
    if (where.on_gpu()) {
      target.model.resize(size);
      fill(target, any_of(lanes_), 0, size);
    } else {
      target.model = pattern(size, random_());
      target.memory->write(target.model);
    }
  }

  void fill(slot& target, lane& on) {
    if (!target.memory->where().on_gpu()) return;
    const std::size_t count = any_count(target.model.size());
    fill(target, on, below(target.model.size() - count + 1), count);
  }

  /// Fills with three-byte elements where the count allows, else with bytes.
  void fill(slot& target, lane& on, std::size_t offset, std::size_t count) {
    log_ << "fill " << name(target) << '+' << offset << ", " << count << " on " << on.id << '\n';
    const auto span = std::get<gf::device_span<byte>>(target.memory->part(offset, count));
    std::array<byte, 3> value{};
    for (byte& each : value) each = static_cast<byte>(random_());
    order(target, on, true);
    if (count % 3 == 0) {
      gf::fill(span.as<std::array<byte, 3>>(), value, *on.stream);
      for (std::size_t i = 0; i < count; ++i) target.model[offset + i] = value[i % 3];
    } else {
      gf::fill(span, value[0], *on.stream);
      std::memset(&target.model[offset], value[0], count);
    }
    note(target, on, true);
  }

  void copy_between(slot& dst, slot& src, lane& on) {
    if (&dst == &src) return;
    log_ << name(src);
    order(src, on, false);
    copy(dst, *src.memory, src.model, on);
    note(src, on, false);
  }

  /// A host function writes a source, and a copy follows with no wait.
  void write_by_host_function(slot& dst, slot& src, lane& on) {
    if (src.memory->where().on_gpu()) return;
    log_ << "a host function writes " << name(src) << " on " << on.id << '\n';
    using job = std::pair<byte*, bytes>;
    src.model = pattern(src.model.size(), random_());
    order(src, on, true);
    const auto write = [](void* given) {
      const std::unique_ptr<job> own{static_cast<job*>(given)};
      std::copy(own->second.begin(), own->second.end(), own->first);
    };
    must(cudaLaunchHostFunc(on.stream->get(), write, new job{src.memory->data(), src.model}));
    note(src, on, true);
    copy_between(dst, src, on);
  }

  /// Plain CUDA copies from buffers that are dropped at once, so that the next may get their
  /// memory.
  void copy_from_dropped_buffer(slot& dst, lane& on) {
    const place to = dst.memory->where();
    if (!to.on_gpu() || to.device != on.stream->device().id() || !on.owned) return;
    const scoped_device current{to.device};
    const std::size_t count = std::min(dst.model.size() / 3, 4 * kib);
    order(dst, on, true);
    for (std::size_t offset = 0; offset < 3 * count; offset += count) {
      const place from{below(3) == 0 ? kind::device : kind::pinned, to.device};
      log_ << "plain copy from a dropped " << from << " to " << name(dst) << " on " << on.id
           << '\n';
      const bytes data = pattern(count, random_());
      const region dropped{from, data};
      must(cudaMemcpyAsync(dst.memory->data() + offset, dropped.data(), count, cudaMemcpyDefault,
                           on.stream->get()));
      std::memcpy(&dst.model[offset], data.data(), count);
    }
    note(dst, on, true);
  }

  /// Captures a copy, perhaps by way of a pool buffer, launches it, perhaps as two executables
  /// together, and destroys the graph at once.
  void copy_by_graph(slot& dst, slot& src, lane& on) {
    if (&dst == &src || !on.owned || scarce()) return;
    const std::size_t count = any_count(std::min(dst.model.size(), src.model.size()));
    const bool indirect = below(2) == 0;
    lane& twin = any_of(lanes_);
    const bool twice =
        !indirect && twin.owned && &twin != &on && twin.stream->device() == on.stream->device();
    log_ << name(src) << " to " << name(dst) << ", " << count << " by a graph"
         << (indirect ? " with a temporary" : "") << (twice ? " twice" : "") << " on " << on.id
         << '\n';
    order(src, on, false);
    order(dst, on, true);
    if (twice) twin.stream->wait(*on.stream);
    const scoped_device current{on.stream->device().id()};
    const gf::stream_ref stream = any_handle(on);
    cudaGraph_t captured = nullptr;
    must(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeThreadLocal));
    if (indirect) {
      gf::device_buffer<byte> temporary(count, stream);
      copy_operands(temporary.span(), src.memory->part(0, count), stream);
      copy_operands(dst.memory->part(0, count), temporary.span(), stream);
    } else {
      const bool staged = dst.memory->where().on_gpu() && src.memory->where().on_gpu();
      copy_operands(dst.memory->part(0, count), src.memory->part(0, count), stream,
                    {.path = twice && staged ? gf::path::host_staged : gf::path::automatic});
    }
    must(cudaStreamEndCapture(stream.get(), &captured));
    for (const lane* each : {&on, twice ? &twin : nullptr}) {
      if (each == nullptr) continue;
      cudaGraphExec_t executable = nullptr;
      must(cudaGraphInstantiate(&executable, captured, 0));
      must(cudaGraphLaunch(executable, each->stream->get()));
      must(cudaGraphExecDestroy(executable));
    }
    must(cudaGraphDestroy(captured));
    if (twice) on.stream->wait(*twin.stream);
    std::memcpy(dst.model.data(), src.model.data(), count);
    note(src, on, false);
    note(dst, on, true);
  }

  void copy_shared(slot& dst, lane& on) {
    log_ << "shared " << shared_.where();
    copy(dst, shared_, shared_contents_, on);
  }

  void copy(slot& dst, region& src, const bytes& src_model, lane& on) {
    const std::size_t count = any_count(std::min(dst.model.size(), src.size()));
    const std::size_t dst_offset = below(dst.model.size() - count + 1);
    const std::size_t src_offset = below(src.size() - count + 1);
    gf::copy_options options = any_options(dst.memory->where(), src.where());
    if (below(3) == 0) options.path = any_route(dst.memory->where(), src.where());
    if (&src == &shared_ && below(2) == 0) options.pageable = gf::pageable::snapshot;
    log_ << '+' << src_offset << " to " << name(dst) << '+' << dst_offset << ", " << count << " by "
         << options.path << (options.pageable == gf::pageable::async ? " async" : "") << " on "
         << on.id << '\n';

    order(dst, on, true);
    const gf::stream_ref stream = any_handle(on);
    const operand to = dst.memory->part(dst_offset, count);
    const operand from = src.part(src_offset, count);
    try {
      copy_operands(to, from, stream, options);
    } catch (const gf::invalid_argument&) {
      // Staging can be refused when it is forced and a small budget is used up, and only then.
      if (!scarce() || options.path != gf::path::host_staged) throw;
      copy_operands(to, from, stream, {.pageable = options.pageable});
    }
    std::memcpy(&dst.model[dst_offset], &src_model[src_offset], count);
    note(dst, on, true);
  }

  /// Makes a new scattered or strided call, whatever the last one has in flight.
  void scatter(slot& dst, slot& src, lane& on) {
    if (&dst == &src) return;
    static constexpr std::array forms{form::pieces,         form::pairs,   form::prepared,
                                      form::prepared_pairs, form::strided, form::strided};
    const form how = any_of(forms);
    const std::size_t size = std::min(dst.model.size(), src.model.size());
    const shape what = (how == form::strided ? random_box : random_pieces)(random_, size);
    const gf::copy_options options = any_scattered_options(dst, src);
    log_ << name(src) << " to " << name(dst) << ", " << how << ": " << what;
    print_options(log_, options) << '\n';
    latest_.emplace(scatter_step{&dst, &src, what, {how, *dst.memory, *src.memory, what, options}});
    repeat_scatter(on);
  }

  void repeat_scatter(lane& on) {
    if (!latest_) return;
    log_ << "run it on " << on.id << '\n';
    order(*latest_->src, on, false);
    order(*latest_->dst, on, true);
    latest_->call.queue(any_handle(on));
    latest_->what.apply(latest_->dst->model, latest_->src->model);
    note(*latest_->src, on, false);
    note(*latest_->dst, on, true);
  }

  /// One strided copy, or a batch of two.
  void copy_views(slot& dst, slot& src, lane& on) {
    if (&dst == &src) return;
    const std::size_t size = std::min(dst.model.size(), src.model.size());
    const gf::copy_options options = any_scattered_options(dst, src);
    const std::size_t parts = 1 + below(2);
    print_options(log_ << name(src) << " to " << name(dst) << " on " << on.id, options) << '\n';
    order(src, on, false);
    order(dst, on, true);
    std::vector<gf::copy_pair> pairs;
    for (std::size_t part = 0; part < parts; ++part) {
      const view_pair views =
          random_views(random_, part * (size / parts), (part + 1) * (size / parts));
      log_ << "  " << views << '\n';
      views.apply(dst.model, src.model);
      views.add_to(pairs, dst.memory->data(), src.memory->data());
      if (parts == 1) views.copy(dst.memory->data(), src.memory->data(), any_handle(on), options);
    }
    if (parts > 1 && below(2) == 0) {
      gf::copy(gf::prepare_batch(pairs, options), any_handle(on));
    } else if (parts > 1) {
      gf::copy_batch(pairs, any_handle(on), options);
    }
    note(src, on, false);
    note(dst, on, true);
  }

  void fill_view(slot& target, lane& on) {
    if (!target.memory->where().on_gpu()) return;
    const view_pair views = random_views(random_, 0, target.model.size());
    const bytes value = pattern(16, random_());
    log_ << "fill " << name(target) << " on " << on.id << ", " << views << '\n';
    order(target, on, true);
    views.fill(target.memory->data(), value.data(), any_handle(on));
    views.apply_fill(target.model, value.data());
    note(target, on, true);
  }

  /// From a layer-first pool to a block-first one. The source's ids may be on the GPU, in a buffer
  /// that dies at once.
  void copy_layers(slot& dst, slot& src, lane& on) {
    if (&dst == &src) return;
    const std::size_t layers = 1 + below(4);
    const std::size_t count = 1 + below(90);
    const std::size_t size =
        any_count(std::min(dst.model.size(), src.model.size()) / layers / count);
    std::vector<int> to(count);
    std::vector<int> from(count);
    std::iota(to.begin(), to.end(), 0);
    std::shuffle(to.begin(), to.end(), random_);
    for (int& id : from) id = static_cast<int>(below(count + 1)) - 1;
    const gf::copy_options options = any_scattered_options(dst, src);
    const bool on_gpu = below(2) == 0;
    log_ << name(src) << " to " << name(dst) << ", " << layers << " layers of " << count
         << " blocks of " << size << (on_gpu ? ", ids on the GPU," : "") << " on " << on.id;
    print_options(log_, options) << '\n';
    order(src, on, false);
    order(dst, on, true);
    const auto pool =
        gf::blocks(std::span{dst.memory->data(), dst.model.size()},
                   {.size = size, .stride = layers * size, .layers = layers, .layer_stride = size});
    const auto cache = gf::blocks(std::span{src.memory->data(), layers * count * size},
                                  {.size = size, .layers = layers});
    if (on_gpu) {
      gf::device_buffer<int> ids(count, on.stream->device());
      gf::copy(ids, from, *on.stream);
      gf::copy_blocks(pool, cache, to, ids, any_handle(on), options);
    } else {
      gf::copy_blocks(pool, cache, to, from, any_handle(on), options);
    }
    for (std::size_t block = 0; block < count * layers; ++block) {
      const std::size_t pair = block / layers;
      if (from[pair] < 0) continue;
      std::memcpy(
          &dst.model[(static_cast<std::size_t>(to[pair]) * layers + block % layers) * size],
          &src.model[(block % layers * count + static_cast<std::size_t>(from[pair])) * size], size);
    }
    note(src, on, false);
    note(dst, on, true);
  }

  /// Each of the first slots gets views from the second halves of two others.
  void exchange() {
    const stream_list streams = one_slot_on_each_gpu();
    const std::size_t quarter = max_size_ / 8 / 48 * 48;  // A multiple of every element size.
    std::vector<gf::copy_pair> pairs;
    log_ << "exchange among " << streams.size() << '\n';
    for (std::size_t part = 0; part < 2 * streams.size(); ++part) {
      slot& dst = slots_[part / 2];
      slot& src = slots_[below(streams.size())];
      const view_pair views = random_views(random_, part % 2 * quarter, (part % 2 + 1) * quarter);
      log_ << "  " << name(src) << " to " << name(dst) << ", " << views << '\n';
      views.add_to(pairs, dst.memory->data(), src.memory->data() + 2 * quarter);
      views.apply(dst.model,
                  {src.model.begin() + static_cast<std::ptrdiff_t>(2 * quarter), src.model.end()});
    }
    const gf::copy_options options{.kernels =
                                       below(3) == 0 ? gf::kernels::never : gf::kernels::automatic};
    if (below(2) == 0) {
      gf::exchange(pairs, streams, options);
    } else {
      gf::exchange(gf::prepare_batch(pairs, options), streams);
    }
    for (std::size_t i = 0; i < streams.size(); ++i)
      note(slots_[i], lanes_[below(streams.size())], true);
  }

  /// Moves the first slots and streams each to a GPU of its own, and orders the slots' uses before
  /// those streams.
  stream_list one_slot_on_each_gpu() {
    std::vector<int> gpus;
    for (const int device : devices_) {
      if (std::count(gpus.begin(), gpus.end(), device) == 0) gpus.push_back(device);
    }
    std::shuffle(gpus.begin(), gpus.end(), random_);
    lanes_.resize(std::max(lanes_.size(), gpus.size()));
    for (std::size_t i = 0; i < gpus.size(); ++i) {
      if (!lanes_[i].stream || lanes_[i].stream->device().id() != gpus[i]) open(lanes_[i], gpus[i]);
    }
    stream_list streams;
    for (std::size_t i = 0; i < gpus.size(); ++i) {
      if (const place now = slots_[i].memory->where(); !now.on_gpu() || now.device != gpus[i]) {
        allocate(slots_[i], below(2) == 0 ? kind::device : kind::pool, *lanes_[i].stream);
      }
      streams.push_back(any_handle(lanes_[i]));
      order(slots_[i], lanes_[below(gpus.size())], true);
    }
    return streams;
  }

  /// Runs a collective. A slot's first half is the destination, and its second the source.
  void collect() {
    const stream_list streams = one_slot_on_each_gpu();
    const std::size_t gpus = streams.size();
    const std::size_t half = max_size_ / 4;
    const collective_call call{any_of(every_collective), gpus, below(gpus),
                               [&] { return below(5) == 0 ? 0 : any_count(half / gpus); }};
    span_list dsts;
    span_list srcs;
    for (std::size_t i = 0; i < gpus; ++i) {
      const auto all = std::get<gf::device_span<byte>>(slots_[i].memory->all());
      dsts.push_back(all.first(call.dst_sizes[i]));
      srcs.push_back(all.subspan(half, call.src_sizes[i]));
    }
    log_ << call.which << " among " << gpus << ", root " << call.root << '\n';
    call.queue(dsts, srcs, streams);
    for (const auto& [from, src_offset, to, dst_offset, count] : call.moves) {
      std::memcpy(&slots_[to].model[dst_offset], &slots_[from].model[half + src_offset], count);
    }
    for (std::size_t i = 0; i < gpus; ++i) note(slots_[i], lanes_[below(gpus)], true);
  }

  gf::stream_ref any_handle(const lane& on) {
    return below(2) == 0 ? *on.stream : gf::stream_ref{on.stream->get()};
  }

  static bool scarce() {
    return gf::current_settings().pinned_budget < gf::settings{}.pinned_budget;
  }

  std::size_t any_count(std::size_t limit) {
    return below(3) == 0 ? 1 + below(std::min<std::size_t>(limit, 100)) : limit - below(limit);
  }

  gf::copy_options any_options(place dst, place src) {
    gf::copy_options options = below(2) == 0 ? async_form : gf::copy_options{};
    if (below(4) == 0)
      options.priority = below(2) == 0 ? gf::priority::urgent : gf::priority::background;
    const bool both_gpus = dst.on_gpu() && src.on_gpu();
    const bool gpu_and_pageable = (dst.on_gpu() && src.what == kind::pageable) ||
                                  (src.on_gpu() && dst.what == kind::pageable);
    if ((both_gpus || gpu_and_pageable) && below(3) == 0) {
      options.path = gf::path::host_staged;
    } else if (both_gpus && dst.device == src.device && below(3) == 0) {
      options.path = below(2) == 0 ? gf::path::peer : gf::path::uva;
    }
    return options;
  }

  gf::copy_options any_scattered_options(const slot& dst, const slot& src) {
    static constexpr std::array choices{gf::kernels::automatic, gf::kernels::never,
                                        gf::kernels::prefer};
    gf::copy_options options = any_options(dst.memory->where(), src.memory->where());
    options.kernels = any_of(choices);
    if (below(3) == 0) options.path = any_route(dst.memory->where(), src.memory->where());
    if (scarce()) options.path = gf::path::automatic;
    return options;
  }

  /// Relay or multipath where one can be taken. Any GPU may be made a helper.
  gf::path any_route(place dst, place src) {
    const auto linked = [](int a, int b) {
      return a != b && gf::enable_peer_access(gf::device{a}, gf::device{b});
    };
    const int helper = static_cast<int>(below(static_cast<std::size_t>(gpu_count())));
    if (dst.on_gpu() != src.on_gpu() && (dst.what == kind::pinned || src.what == kind::pinned)) {
      gf::add_helper(gf::device{helper});
      return gf::path::multipath;
    }
    if (!dst.on_gpu() || !src.on_gpu() || dst.device == src.device) return gf::path::automatic;
    if (linked(src.device, helper) && linked(helper, dst.device)) {
      return below(2) == 0 ? gf::path::relay : gf::path::multipath;
    }
    return linked(src.device, dst.device) ? gf::path::multipath : gf::path::automatic;
  }

  static void order(const slot& target, const lane& on, bool writes) {
    for (const access& earlier : target.accesses) {
      if (earlier.lane_id != on.id && (writes || earlier.writes)) on.stream->wait(*earlier.done);
    }
  }

  static void note(slot& target, const lane& on, bool writes) {
    if (writes) target.accesses.clear();
    target.accesses.push_back({on.id, writes, std::make_shared<gf::event>(on.stream->record())});
  }

  static void wait_until_idle(slot& target) {
    for (const access& earlier : target.accesses) earlier.done->synchronize();
    target.accesses.clear();
  }

  void settle() {
    for (slot& each : slots_) wait_until_idle(each);
    for (lane& each : lanes_) each.stream->synchronize();
    finish_callbacks();
  }

  /// CUDA lets no other thread use a context while it is destroyed, and that includes the one on
  /// which the library finishes destructors.
  void finish_callbacks() {
    while (callbacks_.use_count() > 1) std::this_thread::yield();
    if (std::exchange(used_callbacks_, false)) gf::trim();
  }

  void verify(slot& target) {
    log_ << "verify " << name(target) << '\n';
    wait_until_idle(target);
    const std::ptrdiff_t wrong = first_difference(target.memory->read(), target.model);
    if (wrong != nowhere) throw std::runtime_error{"wrong byte at " + std::to_string(wrong)};
  }

  [[nodiscard]] char name(const slot& target) const {
    return static_cast<char>('a' + (&target - slots_.data()));
  }

  std::mt19937_64 random_;
  std::size_t max_size_;
  const std::vector<int>& devices_;
  region& shared_;
  const bytes& shared_contents_;
  bool alone_;
  bool used_callbacks_ = false;
  std::vector<lane> lanes_;  // Outlives the events that were recorded on its streams.
  std::vector<slot> slots_;
  std::optional<scatter_step> latest_;
  std::shared_ptr<int> callbacks_ = std::make_shared<int>();  // Each pending one has a share.
  int lanes_opened_ = 0;
  std::ostringstream log_;
};

}  // namespace gpuferry_test
