#include "core/kernels.hpp"

#include <algorithm>
#include <limits>
#include <optional>
#include <span>
#include <sstream>
#include <string_view>

#include "core/contexts.hpp"
#include "core/kernel_memory.hpp"
#include "core/streams.hpp"

namespace gpuferry_sim {
namespace {

constexpr double newest_ptx_version = 8.0;
constexpr unsigned most_block_threads = 1024, most_shared_bytes = 48U << 10;

/// The names of the kernels in PTX text.
std::vector<std::string> entries_of(const char* ptx) {
  std::istringstream words{ptx};
  words.imbue(std::locale::classic());
  std::vector<std::string> names;
  double version = 0;
  for (std::string word; words >> word;) {
    if (word.starts_with("//")) {
      std::getline(words, word);
    } else if (word == ".version") {
      require(static_cast<bool>(words >> version), CUDA_ERROR_INVALID_PTX);
    } else if (word == ".entry") {
      require(static_cast<bool>(words >> word), CUDA_ERROR_INVALID_PTX);
      names.push_back(word.substr(0, word.find('(')));
    }
  }
  require(version > 0, CUDA_ERROR_INVALID_IMAGE);
  require(version <= newest_ptx_version, CUDA_ERROR_UNSUPPORTED_PTX_VERSION);
  return names;
}

/// The instruction is an error in PTX for a GPU that lacks it.
bool has_dependent_wait(std::string_view ptx) {
  const bool found = ptx.find(" griddepcontrol.wait;") != std::string_view::npos;
  require(!found || ptx.find(".target sm_90") != std::string_view::npos, CUDA_ERROR_INVALID_PTX);
  return found;
}

void drain_device(int device) {
  sim().work.wait_for_device(device);
  check_healthy(device);
}

}  // namespace

void load_module(CUmodule* result, const void* image) {
  const int device = current_context().device;
  require(result != nullptr && image != nullptr);
  auto code = std::make_shared<code_module>();
  code->device = device;
  code->owner = current_context().owner();
  for (std::string& name : entries_of(static_cast<const char*>(image))) {
    code->functions.emplace(std::move(name), nullptr);
  }
  code->awaits_stream = has_dependent_wait(static_cast<const char*>(image));
  drain_device(device);
  *result = sim().modules.insert(std::move(code));
}

void get_module_function(CUfunction* result, CUmodule handle, const char* name) {
  require(result != nullptr && name != nullptr);
  const std::shared_ptr<code_module> code = sim().modules.at(handle);
  check_healthy(code->device);
  const auto entry = code->functions.find(name);
  require(entry != code->functions.end(), CUDA_ERROR_NOT_FOUND);
  if (entry->second == nullptr) drain_device(code->device);
  if (entry->second == nullptr) {  // Another thread may have loaded it during the wait.
    entry->second = sim().functions.insert(std::make_shared<kernel_function>(
        kernel_function{code->device, code->owner, name, code->awaits_stream}));
  }
  *result = entry->second;
}

void unload_module(CUmodule handle) {
  const std::shared_ptr<code_module> code = sim().modules.at(handle);
  drain_device(code->device);
  for (const auto& [name, function] : code->functions) {
    if (function != nullptr) sim().functions.erase(function);
  }
  sim().modules.erase(handle);
}

namespace {

void launch_as(CUfunction handle, const CUlaunchConfig& config, void** parameters, void** extra,
               bool dependent) {
  const auto [grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes, stream_handle,
              attributes, count] = config;
  const context* const current = current_context().owner();
  const std::shared_ptr<kernel_function> function = sim().functions.at(handle);
  const stream_ptr lane = usable_stream(stream_handle);
  require(function->owner == current && lane->made_in->owner() == current,
          CUDA_ERROR_INVALID_HANDLE);
  require(grid_x > 0 && grid_y > 0 && grid_z > 0 && block_x > 0 && block_y > 0 && block_z > 0);
  require(grid_x <= unsigned{std::numeric_limits<int>::max()} && block_x <= most_block_threads &&
          shared_bytes <= most_shared_bytes);

  const kernel_program* const program = find_kernel_program(function->name);
  if (program == nullptr) abort_with("not simulated", "the kernel " + function->name);
  if (grid_y > 1 || grid_z > 1 || block_y > 1 || block_z > 1 || extra != nullptr) {
    abort_with("not simulated", "a launch with several dimensions or a parameter buffer");
  }
  require(parameters != nullptr && parameters[0] != nullptr);
  const auto* const parameter = static_cast<const std::byte*>(parameters[0]);

  sim().links.spend(link_model::copy_call_cost);
  enqueue(lane, kernel_command{function,
                               program,
                               {grid_x, block_x, sim().dice.one_in(2), shared_bytes},
                               {parameter, parameter + program->parameter_size},
                               ++sim().last_id,
                               dependent});
  sim().last_launch = {grid_x, block_x, lane->priority};
}

}  // namespace

void launch_kernel(CUfunction handle, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                   CUstream stream_handle, void** parameters, void** extra) {
  launch_as(
      handle,
      {grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes, stream_handle, nullptr, 0},
      parameters, extra, false);
}

void launch_configured(const CUlaunchConfig* config, CUfunction handle, void** parameters,
                       void** extra) {
  require(config != nullptr && (config->numAttrs == 0 || config->attrs != nullptr));
  std::optional<int> priority;
  bool dependent = false;
  for (const CUlaunchAttribute& given : std::span{config->attrs, config->numAttrs}) {
    if (given.id == CU_LAUNCH_ATTRIBUTE_PRIORITY) {
      priority = std::clamp(given.value.priority, highest_stream_priority, 0);
    } else if (given.id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION) {
      dependent = given.value.programmaticStreamSerializationAllowed != 0;
    } else {
      abort_with("not simulated", "a launch attribute");
    }
  }
  launch_as(handle, *config, parameters, extra, dependent);
  sim().last_launch.priority = priority.value_or(sim().last_launch.priority);
}

void set_function_attribute(CUfunction handle, CUfunction_attribute attribute, int value) {
  check_healthy(sim().functions.at(handle)->device);
  if (attribute != CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT) {
    abort_with("not simulated", "a function attribute");
  }
  require(value >= CU_SHAREDMEM_CARVEOUT_DEFAULT && value <= CU_SHAREDMEM_CARVEOUT_MAX_SHARED);
}

double run_kernel(const kernel_command& launch, double start) {
  const std::shared_ptr<const kernel_function> function = launch.function.lock();
  if (!function) undefined_behaviour("a kernel ran after its module was unloaded");
  if (launch.dependent && !function->awaits_stream) {
    undefined_behaviour("a kernel with no wait had a dependent launch");
  }
  kernel_memory memory{function->device, launch.launched, launch.dependent};
  const auto run = [&] { launch.program->run(memory, launch.parameter.data(), launch.shape); };
  try {
    if (memory.begin_rehearsal()) {
      run();
      memory.end_rehearsal();
    }
    run();
  } catch (const refusal& fault) {
    raise_fault(function->device, fault.code);
  }
  return memory.settle(start);
}

}  // namespace gpuferry_sim
