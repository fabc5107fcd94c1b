#include "core/batches.hpp"

#include "core/contexts.hpp"
#include "core/copies.hpp"
#include "core/streams.hpp"

#if CUDA_VERSION >= 12080
namespace gpuferry_sim {
namespace {

constexpr double batch_member_cost = 0.2e-6;

void check_attributes(const CUmemcpyAttributes* attributes, const std::size_t* starts,
                      std::size_t count, std::size_t members) {
  require(attributes != nullptr && starts != nullptr && count > 0 && starts[0] == 0);
  for (std::size_t index = 0; index < count; ++index) {
    require(starts[index] < members && (index == 0 || starts[index] > starts[index - 1]));
    const CUmemcpySrcAccessOrder order = attributes[index].srcAccessOrder;
    require(order >= CU_MEMCPY_SRC_ACCESS_ORDER_STREAM && order <= CU_MEMCPY_SRC_ACCESS_ORDER_ANY);
  }
}

bool reads_during_call(CUmemcpySrcAccessOrder order) {
  return order == CU_MEMCPY_SRC_ACCESS_ORDER_DURING_API_CALL ||
         (order == CU_MEMCPY_SRC_ACCESS_ORDER_ANY && sim().dice.one_in(2));
}

}  // namespace

void copy_batch(const CUdeviceptr* dsts, const CUdeviceptr* srcs, const std::size_t* sizes,
                std::size_t count, const CUmemcpyAttributes* attributes,
                const std::size_t* attribute_starts, std::size_t attribute_count,
                std::size_t* failed, CUstream handle) {
  if (failed != nullptr) *failed = SIZE_MAX;
  current_context();
  require(stream_at(handle)->kind != stream_kind::legacy);
  const stream_ptr lane = usable_stream(handle);
  if (lane->made_in->green_of != nullptr) {
    abort_with("driver 580 crashes", "a batch on a green context's stream");
  }
  require(!lane->capturing, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);  // The capture stays valid.
  require(dsts != nullptr && srcs != nullptr && sizes != nullptr);
  // NOLINTNEXTLINE(readability-suspicious-call-argument): `count` is that of the members.
  check_attributes(attributes, attribute_starts, attribute_count, count);

  batch_command batch;
  batch.members.reserve(count);
  bool blocks = false;
  for (std::size_t index = 0, run = 0; index < count; ++index) {
    if (failed != nullptr) *failed = index;
    if (sizes[index] == 0 && index > 0) enqueue(lane, batch_command{batch});  // As a GPU does.
    require(sizes[index] > 0);
    if (run + 1 < attribute_count && attribute_starts[run + 1] == index) ++run;
    copy_command& copy = batch.members.emplace_back(
        checked_copy(dsts[index], srcs[index], rows::one(sizes[index]), lane->device, {}));
    const CUmemcpySrcAccessOrder order = attributes[run].srcAccessOrder;
    if (reads_during_call(order)) read_source_now(copy);
    blocks = blocks || copy.dst.pageable() ||
             (copy.src.pageable() && order == CU_MEMCPY_SRC_ACCESS_ORDER_STREAM);
    std::swap(copy, batch.members[sim().dice.below(index + 1)]);  // Members have no order.
  }
  if (failed != nullptr) *failed = SIZE_MAX;

  sim().links.spend(link_model::copy_call_cost + batch_member_cost * static_cast<double>(count));
  const operation_ptr queued = enqueue(lane, std::move(batch));
  if (!blocks) return;
  sim().work.wait_for(queued);
  check_healthy(lane->device);
}

}  // namespace gpuferry_sim
#endif
