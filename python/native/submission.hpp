#pragma once

// The one place that decides a copy's stream order and its operands' lifetime.

#include <algorithm>
#include <cstddef>
#include <exception>
#include <span>
#include <vector>

#include "held_operands.hpp"
#include "options.hpp"
#include "torch.hpp"

namespace gpuferry_python {

inline stream_name stream_of_work_on(const array& operand) {
  static from_package cupy_stream{"gpuferry._streams", "cupy_stream"};
  if (operand.kind == framework::torch) {
    return pytorch::get().current_stream(operand.device);
  }
  return {operand.kind == framework::cupy ? nb::cast<std::uintptr_t>(cupy_stream(operand.device))
                                          : operand.stream,
          operand.device};
}

/// One operation on some arrays, which must outlive this object.
class submission {
 public:
  /// `others` are read by the GPU too, as ids are.
  submission(const call_options& options, std::span<array> dsts, std::span<array> srcs,
             std::span<array> others = {})
      : options_{options}, sides_{dsts, srcs, others} {
    find_streams();
    choose_stream();
  }

  [[nodiscard]] const stream_name& stream() const noexcept { return stream_; }

  /// Runs `enqueue(stream, options)` without the GIL, to copy about so many bytes.
  template <class Enqueue>
  void run(std::size_t bytes, Enqueue enqueue) {
    try {
      without_gil([&] { submit(bytes, enqueue); });
      note_writes();
      if (in_flight_ && waits_) {
        wait_interruptibly(stream_);
        return;
      }
    } catch (const std::exception&) {
      // Part of it may be queued.
      try {
        protect_operands();
      } catch (const gf::error&) {  // NOLINT(bugprone-empty-catch): the first cause says more.
      }
      throw;
    }
    protect_operands();
  }

  /// Makes the stream wait for the operands' others. A caller that does this in the place of `run`
  /// keeps the operands until its work is over. Call it without the GIL.
  [[nodiscard]] gf::stream_ref join_streams() const {
    for (const framework_stream& other : theirs_) {
      make_wait(stream_, other.name);
    }
    return stream_of(stream_);
  }

  /// One of the streams on which work on that GPU's operands is ordered. Call it without the GIL.
  [[nodiscard]] gf::stream_ref stream_on(int device) const {
    const auto found =
        std::ranges::find(theirs_, device, [](const auto& each) { return each.name.device; });
    return stream_of(device == stream_.device ? stream_ : found->name);
  }

  /// Lets autograd notice that a tensor which it has saved was overwritten.
  void note_writes() const {
    nb::list written;
    for (const array& each : sides_[0]) {
      if (each.kind == framework::torch && !each.is_new) {
        written.append(each.object);
      }
    }
    if (!written.empty()) {
      pytorch::get().increment_version(written);
    }
  }

  /// For a tensor on a GPU that PyTorch is copying to or from its own host memory.
  static void follow_torch(const call_options& options, array& on_gpu) {
    submission queued{options, {}, {&on_gpu, 1}};
    queued.in_flight_ = true;
    queued.protect_operands();
  }

  /// For layers, which are too many to tell PyTorch's pinned allocator of in each call.
  void only_hold_pinned() noexcept { records_pinned_ = false; }

 private:
  struct framework_stream {
    framework kind;
    stream_name name;

    /// Whether its users can be asked to order their work after a stream of their choice.
    [[nodiscard]] bool is_current() const noexcept {
      return kind == framework::torch || kind == framework::cupy;
    }
  };

  /// A longer copy is waited for in a way that Ctrl-C can end.
  static constexpr std::size_t longest_uninterrupted = std::size_t{64} << 20;
  /// On the default stream, a batch of more tensors than this holds those that are smaller than
  /// this. That takes a tenth of the time of record_stream.
  static constexpr std::size_t most_recorded = 16;
  static constexpr std::size_t largest_held = std::size_t{256} << 10;

  template <class Visit>
  void for_each_operand(Visit visit) const {
    for (const std::span<array> side : sides_) {
      std::ranges::for_each(side, visit);
    }
  }

  void find_streams() {
    bool has_jax = false;
    for_each_operand([&](const array& each) {
      has_jax = has_jax || each.kind == framework::jax;
      if (each.device != host && std::ranges::none_of(theirs_, [&](const framework_stream& known) {
            return known.kind == each.kind && known.name.device == each.device &&
                   (known.is_current() || known.name.handle == each.stream);
          })) {
        theirs_.push_back({each.kind, stream_of_work_on(each)});
      }
    });
    const auto on_host = [](const array& each) { return each.device == host; };
    has_host_side_ =
        std::ranges::any_of(sides_[0], on_host) || std::ranges::any_of(sides_[1], on_host);
    const bool stays_in_framework = !has_host_side_ && !options_.stream &&
                                    std::ranges::all_of(theirs_, [&](const framework_stream& each) {
                                      return each.is_current() && each.kind == theirs_.front().kind;
                                    });
    // JAX cannot donate an array that is held.
    waits_ = has_jax || !(options_.non_blocking || stays_in_framework);
  }

  /// That of the first operand on a GPU, but between two GPUs the source's, as in PyTorch.
  void choose_stream() {
    static from_package current_stream{"gpuferry._streams", "stream_for_host"};
    const auto source =
        std::ranges::find_if(sides_[1], [](const array& each) { return each.device != host; });
    if (theirs_.empty()) {
      const nb::object name = current_stream();
      stream_ = {nb::cast<std::uintptr_t>(name[0]), nb::cast<int>(name[1])};
    } else if (source != sides_[1].end() && source->device != theirs_.front().name.device) {
      stream_ = stream_of_work_on(*source);
      if (source->kind == framework::torch && theirs_.front().kind == framework::torch) {
        pytorch::get().call("enable_peer_access", theirs_.front().name.device, source->device);
      }
    } else {
      stream_ = theirs_.front().name;
    }
    if (const auto& given = options_.stream) {
      stream_ = {given->handle, given->device >= 0 ? given->device : stream_.device};
    }
  }

  template <class Enqueue>
  void submit(std::size_t bytes, Enqueue enqueue) {
    const gf::stream_ref stream = join_streams();
    captured_ = is_capturing(stream_);
    const bool is_short = waits_ && !captured_ && bytes <= longest_uninterrupted && stream.ready();
    if (!waits_ && !captured_ && has_host_side_) {
      std::ranges::for_each(sides_, find_pinned);
    }
    gf::copy_options chosen = options_.copy;
    chosen.pageable = pageable_ = choose_pageable(is_short);
    in_flight_ = !captured_;
    enqueue(stream, chosen);
    if (is_short) {
      stream.synchronize();
      in_flight_ = false;
    }
    // In a graph the call cannot wait, so the other streams do in its place. The caller of a copy
    // on a stream of its choice orders PyTorch and CuPy after it.
    for (const framework_stream& other : theirs_) {
      const bool follows = !options_.stream || !(other.is_current() || options_.is_private_stream);
      if ((waits_ ? captured_ : follows) && (!captured_ || is_capturing(other.name))) {
        make_wait(other.name, stream_);
      }
    }
  }

  [[nodiscard]] gf::pageable choose_pageable(bool is_short) const {
    if (captured_ || is_short) {
      return gf::pageable::blocking;
    }
    if (waits_) {
      return gf::pageable::async;
    }
    held_operands& held = held_operands::all();
    const bool is_too_early =
        options_.copy.pageable == gf::pageable::snapshot && held.may_write() &&
        std::ranges::any_of(sides_[1], [&](const array& each) {
          return each.device == host && !each.pinned && held.may_write(stream_, each.footprint());
        });
    return is_too_early ? gf::pageable::blocking : options_.copy.pageable;
  }

  /// Keeps the operands' memory from being reused before the copy is over, even if the caller
  /// drops, resizes or replaces them at once.
  void protect_operands() {
    if (!in_flight_ && !captured_) {
      return;
    }
    const bool holds_small =
        stream_.handle == legacy_stream && sides_[0].size() + sides_[1].size() > most_recorded;
    std::vector<nb::object> held;
    held.reserve(holds_small ? sides_[0].size() + sides_[1].size() : 0);
    std::vector<const array*> recorded;
    nb::list pinned_storages;
    for_each_operand([&](const array& each) {
      if (each.device == host && !is_still_in_use(each)) {
        return;
      }
      if (each.kind != framework::torch) {
        if (each.kind != framework::own) {  // The library follows the uses of its own buffers.
          held.push_back(nb::borrow(each.object));
          held.push_back(each.owner);
        }
      } else if (each.device == host) {
        // A tensor alone does not keep its memory, since `tensor.data = ...` gives it another.
        held.push_back(pytorch::get().storage_of(each.object));
        if (each.pinned && records_pinned_ && pytorch::get().owns_memory(each.object)) {
          pinned_storages.append(held.back());
        }
      } else if (!is_kept_by_its_stream(each)) {
        if (holds_small && each.bytes() < largest_held) {
          held.push_back(nb::borrow(each.object));
        } else if (pytorch::get().owns_memory(each.object)) {
          recorded.push_back(&each);
        } else {
          held.push_back(pytorch::get().storage_of(each.object));
        }
      }
    });
    hold(held);
    record(recorded, pinned_storages);
  }

  [[nodiscard]] bool is_still_in_use(const array& on_host) const noexcept {
    return captured_ || on_host.pinned || pageable_ == gf::pageable::async;
  }

  [[nodiscard]] bool is_kept_by_its_stream(const array& tensor) const noexcept {
    return (tensor.is_new || captured_) && is_torch_current(tensor.device);
  }

  [[nodiscard]] bool is_torch_current(int device) const noexcept {
    return device == stream_.device && std::ranges::any_of(theirs_, [&](const auto& each) {
             return each.kind == framework::torch && each.name == stream_;
           });
  }

  void hold(std::vector<nb::object>& objects) const {
    if (objects.empty()) {
      return;
    }
    gf::detail::address_range written;
    for (const array& each : sides_[0]) {
      if (each.device == host && !each.pinned) {
        written.include(each.footprint());
      }
    }
    references taken;  // If CUDA fails here, they stay for good.
    for (nb::object& each : objects) {
      if (each.is_valid()) {
        taken.push_back(each.release().ptr());
      }
    }
    held_operands& all = held_operands::all();
    without_gil([&] {
      captured_ ? all.hold_for_graph(taken, stream_)
                : all.hold(taken, stream_, written, !options_.stream);
    });
    all.drop_if_no_thread();
  }

  /// Tells PyTorch's allocators of the copy's stream, or of a lasting one that waits for it.
  void record(const std::vector<const array*>& tensors, const nb::list& pinned_storages) const {
    if (tensors.empty() && pinned_storages.empty()) {
      return;
    }
    pytorch& torch = pytorch::get();
    nb::object stream =
        torch.own_stream(stream_, is_torch_current(stream_.device), options_.given_stream);
    if (stream.is_none()) {
      if (captured_) {
        return;
      }
      stream_name lasting;
      without_gil([&] {
        lasting = lasting_stream(stream_of(stream_).device().id());
        make_wait(lasting, stream_);
      });
      stream = torch.adopt_stream(lasting);
    }
    for (const array* each : tensors) {
      torch.record_stream(each->object, stream);
    }
    if (!pinned_storages.empty()) {
      torch.call("record_pinned", pinned_storages, stream);
    }
  }

  const call_options& options_;
  std::array<std::span<array>, 3> sides_;
  std::vector<framework_stream> theirs_;  ///< Where work on the operands is ordered.
  stream_name stream_;
  gf::pageable pageable_ = gf::pageable::blocking;
  bool has_host_side_ = false;
  bool waits_ = false;  ///< The call returns once the copy is complete.
  bool captured_ = false;
  bool in_flight_ = false;
  bool records_pinned_ = true;
};

}  // namespace gpuferry_python
