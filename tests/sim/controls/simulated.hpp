#pragma once

#include "sim/conformance/plain_cuda.hpp"

/// Declares `sim`, or skips the test on a real GPU.
#define NEEDS_SIMULATOR()                                      \
  if (!gpuferry_sim::find()) SKIP_TEST("needs the simulator"); \
  [[maybe_unused]] gpuferry_sim::control& sim = *gpuferry_sim::find()

/// The same, with the rest of the test in a fresh process on the named machine.
#define ON_MACHINE(name) \
  NEEDS_SIMULATOR();     \
  IN_FRESH_PROCESS(std::string{"GPUFERRY_SIM="} + (name))
