#pragma once

namespace gpuferry_sim {

struct error_text {
  int code;
  const char* driver_name;  ///< Null for an error that only the runtime has.
  const char* runtime_name;
  const char* description;
};

/// Null for an unknown code.
const error_text* find_error_text(int code);

}  // namespace gpuferry_sim
