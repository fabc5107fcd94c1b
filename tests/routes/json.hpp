#pragma once

// Python's parser judges the library's JSON.

#include <cstdio>
#include <string>

#include "support/all.hpp"

namespace gpuferry_test {

/// Checks a Python expression, in which `t` is the parsed topology and `link[from, to]` an entry of
/// its links. The expression quotes with ' only.
inline void check_json(const std::string& expression) {
  const std::string json = gf::to_json(gf::topology::get());
  const std::string command =
      "python3 -c \"import json, sys; t = json.load(sys.stdin, parse_constant=sys.exit); "
      "link = {(l['from'], l['to']): l for l in t['links']}; sys.exit(not (" +
      expression + "))\"";
  std::FILE* python = popen(command.c_str(), "w");
  REQUIRE(python != nullptr);
  std::fputs(json.c_str(), python);
  CAPTURE(expression, json);
  CHECK(pclose(python) == 0);
}

}  // namespace gpuferry_test
