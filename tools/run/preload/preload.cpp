// The preload library: which symbols lead to which handlers.

#include <array>
#include <cstdlib>
#include <cstring>
#include <span>
#include <string_view>

#include "context_lifetime.hpp"
#include "handlers.hpp"
#include "symbols.hpp"

// CUDA's headers make these stand for later versions.
#undef cuGetProcAddress
#undef cuDevicePrimaryCtxRelease
#undef cuDevicePrimaryCtxReset
#undef cuMemcpyBatchAsync

namespace gpuferry_run {

namespace {

std::span<const hooked_symbol> all_hooks() noexcept;

/// The library's copy in here gets the driver's functions, except where the program could tell.
void* for_engine(std::string_view name, void* found) noexcept {
  const auto replace = [found]<class Function>(std::atomic<Function>& driver, auto* own) {
    driver = reinterpret_cast<Function>(found);
    return reinterpret_cast<void*>(own);
  };
  if (name == "cuDevicePrimaryCtxRetain") {
    return replace(driver_retain, borrow_primary);
  }
  if (name == "cuCtxEnablePeerAccess") {
    return replace(peer_access::driver_enable, peer_access::enable_hidden);
  }
  return name == "cuCtxDisablePeerAccess"
             ? replace(peer_access::driver_disable, peer_access::disable_hidden)
             : found;
}

/// A function is hooked only if it is the very one that a known version gives. So one with a
/// signature that is yet to come goes to the driver.
template <class LookUp>
CUresult get_proc_address(const char* name, void** function, int version, cuuint64_t flags,
                          LookUp look_up) {
  const CUresult result = look_up(function, version, true);
  if (result != CUDA_SUCCESS || *function == nullptr) {
    return result;
  }
  const bool per_thread = (flags & CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM) != 0;
  const hook_kind unwanted = per_thread ? hook_kind::legacy_copy : hook_kind::per_thread_copy;
  for (const hooked_symbol& hook : all_hooks()) {
    void* known = nullptr;
    if (hook.kind != unwanted && std::strcmp(hook.name, name) == 0 &&
        look_up(&known, hook.version, false) == CUDA_SUCCESS && known == *function) {
      *function = wrap(hook, known);
      break;
    }
  }
  *function = this_thread == caller::engine ? for_engine(name, *function) : *function;
  return result;
}

CUresult get_proc_address_11(next_call<const char*, void**, int, cuuint64_t> next, const char* name,
                             void** function, int version, cuuint64_t flags) {
  return get_proc_address(name, function, version, flags, [=](void** into, int wanted, bool) {
    return next(name, into, wanted, flags);
  });
}

CUresult get_proc_address_12(
    next_call<const char*, void**, int, cuuint64_t, CUdriverProcAddressQueryResult*> next,
    const char* name, void** function, int version, cuuint64_t flags,
    CUdriverProcAddressQueryResult* status) {
  return get_proc_address(name, function, version, flags,
                          [=](void** into, int wanted, bool reports) {
                            return next(name, into, wanted, flags, reports ? status : nullptr);
                          });
}

#define HOOK_OF(handler, kind) hook<handler, hook_kind::kind == hook_kind::per_thread_copy>

std::span<const hooked_symbol> all_hooks() noexcept {
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): the list gives its length.
  static constexpr hooked_symbol table[] = {
#define HOOK(symbol, name, version, arity, handler, kind) \
  {#symbol, name, version, hook_kind::kind, HOOK_OF(handler, kind)::wrap},
#include "hooked_functions.inc"
#undef HOOK
  };
  return table;
}

[[gnu::constructor]] void start() {
  // NOLINTBEGIN(concurrency-mt-unsafe): only read.
  const char* const folder = std::getenv(profile_variable);
  if (folder != nullptr) {
    recorder::configure(folder, std::getenv(trace_variable) != nullptr);
  }
  // NOLINTEND(concurrency-mt-unsafe)
  run_mode = folder != nullptr ? mode::profile : mode::accelerate;
}

}  // namespace

const hooked_symbol* find_hook(const char* symbol) noexcept {
  for (const hooked_symbol& hook : all_hooks()) {
    if (std::strcmp(hook.symbol, symbol) == 0) {
      return &hook;
    }
  }
  return nullptr;
}

void* wrap(const hooked_symbol& hook, void* found) noexcept {
  const bool is_wanted = this_thread == caller::program || hook.kind == hook_kind::lookup ||
                         (this_thread == caller::program_gpuferry && hook.kind == hook_kind::other);
  return is_wanted ? hook.wrap(found) : found;
}

// The same functions as symbols, for programs that link the driver.

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names.
#define EACH_0(each, type)
#define EACH_1(each, type) each(type, 0)
#define EACH_2(each, type) EACH_1(each, type), each(type, 1)
#define EACH_3(each, type) EACH_2(each, type), each(type, 2)
#define EACH_4(each, type) EACH_3(each, type), each(type, 3)
#define EACH_5(each, type) EACH_4(each, type), each(type, 4)
#define EACH_6(each, type) EACH_5(each, type), each(type, 5)
#define EACH_8(each, type) EACH_6(each, type), each(type, 6), each(type, 7)
#define EACH_9(each, type) EACH_8(each, type), each(type, 8)
#define PARAMETER(type, index) type::argument<index> argument_##index
#define ARGUMENT(type, index) argument_##index

#define HOOK(symbol, name, version, arity, handler, kind)                                          \
  using hook_of_##symbol = HOOK_OF(handler, kind);                                                 \
  extern "C" [[gnu::visibility("default")]] CUresult export_##symbol(                              \
      EACH_##arity(PARAMETER, hook_of_##symbol)) asm(#symbol);                                     \
  CUresult export_##symbol(EACH_##arity(PARAMETER, hook_of_##symbol)) {                            \
    static constinit std::atomic<void*> next{nullptr};                                             \
    return hook_of_##symbol::call_symbol(#symbol, next)(EACH_##arity(ARGUMENT, hook_of_##symbol)); \
  }
#include "hooked_functions.inc"
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace gpuferry_run

/// A program's own gpuferry calls this around its look-ups, to get the driver's copies and not
/// ours.
extern "C" [[gnu::visibility("default")]] void gpuferry_run_look_past(bool begins) noexcept {
  using gpuferry_run::caller;
  if (gpuferry_run::this_thread != caller::engine) {
    gpuferry_run::this_thread = begins ? caller::program_gpuferry : caller::program;
  }
}
