#pragma once

#include <gpuferry/version.hpp>

// The device compiler reads this too, with no library.
namespace GPUFERRY_NAMESPACE::detail {

/// The kinds of element that can be compressed.
enum class float_format : unsigned char { none, bf16, fp16, fp32 };

}  // namespace GPUFERRY_NAMESPACE::detail
