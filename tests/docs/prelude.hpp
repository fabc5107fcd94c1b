// The names that the manual's fragments use without declaring them.
#pragma once

#include <array>
#include <cstddef>
#include <iostream>
#include <memory>
#include <span>
#include <vector>

#include <gpuferry/gpuferry.hpp>

namespace gf = gpuferry;

extern const gf::device d0, d1;
extern const gf::stream s, other;
extern gf::device_buffer<float> a, b;
extern gf::pinned_host_buffer<float> h;
extern std::vector<float> v;
extern const std::size_t n, k;
extern float* const raw;
extern const cudaStream_t raw_stream;
