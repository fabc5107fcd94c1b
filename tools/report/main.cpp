// gpuferry-report: shows a machine's GPUs, links and paths, with measured and verified copies.
#include <gpuferry/gpuferry.hpp>

#include <cerrno>
#include <fstream>
#include <iostream>
#include <system_error>

#include "arguments.hpp"
#include "output.hpp"
#include "self_test.hpp"
#include "survey.hpp"

namespace machine_report {
namespace {

enum exit_status { success, data_wrong, bad_arguments, could_not_run };

void require_written(const std::ostream& out, const std::string& name) {
  if (!out) throw std::system_error{errno, std::generic_category(), "cannot write " + name};
}

exit_status run(const arguments& asked) {
  if (asked.help) {
    std::cout << usage();
    return success;
  }
  // Fail before the long part, and leave an earlier picture whole until there is a new one.
  static_cast<void>(gpuferry::device_count());
  if (asked.self_test) {
    const bool passed = self_test(std::cout, asked.copy_bytes);
    require_written(std::cout.flush(), "the report");
    return passed ? success : data_wrong;
  }
  if (!asked.svg_file.empty()) {
    require_written(std::ofstream{asked.svg_file, std::ios::app}, asked.svg_file);
  }

  const findings found = survey(asked);
  (asked.json ? write_json : write_text)(std::cout, found, diagnose(found));
  require_written(std::cout.flush(), "the report");
  if (!asked.svg_file.empty()) {
    std::ofstream picture{asked.svg_file};
    write_svg(picture, found);
    require_written(picture.flush(), asked.svg_file);
  }
  return found.intact() ? success : data_wrong;
}

exit_status fail(exit_status status, const std::exception& error, const char* advice = "") {
  constexpr std::string_view library_prefix = "gpuferry: ";
  std::string_view message = error.what();
  if (message.starts_with(library_prefix)) message.remove_prefix(library_prefix.size());
  std::cerr << "gpuferry-report: " << message << '\n' << advice;
  return status;
}

}  // namespace
}  // namespace machine_report

int main(int argc, char** argv) {
  using namespace machine_report;
  try {
    return run(parse_arguments({argv + 1, argv + argc}));
  } catch (const usage_error& error) {
    return fail(bad_arguments, error, "See gpuferry-report --help.\n");
  } catch (const gpuferry::out_of_memory& error) {
    return fail(could_not_run, error,
                "Try a smaller --size, or leave busy GPUs out of CUDA_VISIBLE_DEVICES.\n");
  } catch (const std::exception& error) {
    return fail(could_not_run, error);
  }
}
