#pragma once

// What `dlsym` needs of the hooks.

namespace gpuferry_run {

struct hooked_symbol;

/// Null unless this library exports a driver function of that name.
[[nodiscard]] const hooked_symbol* find_hook(const char* symbol) noexcept;

/// What to give a caller who has looked the symbol up, and found the driver's function.
[[nodiscard]] void* wrap(const hooked_symbol& hook, void* found) noexcept;

/// The function that the symbol would name without this library, or null.
[[nodiscard]] void* find_next(const char* symbol) noexcept;

}  // namespace gpuferry_run
