// A process's first pageable copies, before staging is set up.
#include <gpuferry/detail/staging/first_copies.hpp>

#include "support/all.hpp"

namespace gpuferry_test {
namespace {

TEST_CASE("the driver takes the first pageable copies, until staging repays its set-up",
          "[staging]") {
  IN_FRESH_PROCESS("GPUFERRY_HOST_THREADS=2");
  NEED(!gf::detail::uses_host_page_tables(0), "a GPU that needs staging");
  gf::detail::bytes_before_staging = 0;
  const gf::stream stream{gf::device{0}};
  const bytes source = pattern(std::size_t{48} << 20, 1);
  bytes found(source.size());
  gf::device_buffer<byte> buffer(source.size(), stream);

  gf::copy(buffer, source, stream);
  gf::copy(found, buffer, stream);
  CHECK_BYTES(found, source);
  CHECK(gf::held_memory().staging == 0);
  CHECK(library_threads("gpuferry-copy").empty());
  gf::copy(buffer, source, stream);
  CHECK(gf::held_memory().staging != 0);
}

TEST_CASE("explain sets staging up, so the first copy goes as it says", "[staging]") {
  IN_FRESH_PROCESS("GPUFERRY_HOST_THREADS=2");
  NEED(!gf::detail::uses_host_page_tables(0), "a GPU that needs staging");
  gf::detail::bytes_before_staging = 0;
  const gf::stream stream{gf::device{0}};
  const bytes source = pattern(large, 1);
  gf::device_buffer<byte> buffer(source.size(), stream);
  CHECK(gf::explain(buffer, source, stream).path == gf::path::host_staged);
  gf::trim();
  gf::copy(buffer, source, stream);
  CHECK(gf::held_memory().staging != 0);
}

}  // namespace
}  // namespace gpuferry_test
