#pragma once

namespace gpuferry_test {

/// In a program that has operator_new.cpp and no sanitizer, operator new calls this first, except
/// for the simulator's own allocations. It may throw. Call `sim()` once before setting it.
inline thread_local void (*before_allocation)() = nullptr;

}  // namespace gpuferry_test
