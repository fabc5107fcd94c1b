#pragma once

// What `dlsym` needs of the hooks.

namespace gpuferry_run {

enum class hook_kind { legacy_copy, per_thread_copy, allocation, lookup, other };

struct hooked_symbol {
  const char* symbol;
  const char* name;
  int version;
  hook_kind kind;
  void* (*wrap)(void*) noexcept;
};

/// Null unless this library exports a driver function of that name.
[[nodiscard]] const hooked_symbol* find_hook(const char* symbol) noexcept;

/// What to give a caller who has looked the symbol up, and found the driver's function.
[[nodiscard]] void* wrap(const hooked_symbol& hook, void* found) noexcept;

/// The function that the symbol would name without this library, or null.
[[nodiscard]] void* find_next(const char* symbol) noexcept;

/// The same, after loading the driver: this library may have displaced a stub that would have.
[[nodiscard]] void* load_next(const char* symbol) noexcept;

/// A loader such as cuew has a variable named after each driver function, and the dynamic loader
/// binds those to this library's exports. This gives them back to the module that has the address.
void rebind_variables_of(const void* code) noexcept;

}  // namespace gpuferry_run
