// Kokkos views as operands. This Kokkos has no CUDA back end, so the GPU's views are unmanaged.

#include <Kokkos_Core.hpp>

#include "support/all.hpp"

namespace gpuferry_test {
namespace {

template <class Layout, class... More>
using grid = Kokkos::View<int***, Layout, Kokkos::HostSpace, More...>;

void start_kokkos() { static const Kokkos::ScopeGuard running; }

template <class Visit>
void for_each_cell(Visit visit) {
  for (int at = 0; at < 4 * 5 * 6; ++at) visit(at / 30, at / 6 % 5, at % 6);
}

TEST_CASE("Kokkos views are copied by their indices, whatever their layouts", "[kokkos]") {
  start_kokkos();
  const gf::stream stream{gf::device{0}};
  const grid<Kokkos::LayoutRight> source{"source", 4, 5, 6};
  for_each_cell([&](int i, int j, int k) { source(i, j, k) = 100 * i + 10 * j + k; });
  gf::device_buffer<int> memory(source.size(), stream);
  const grid<Kokkos::LayoutLeft, Kokkos::MemoryUnmanaged> on_gpu{memory.data(), 4, 5, 6};
  gf::copy(on_gpu, source, stream);

  const auto face = [&](int j) { return Kokkos::subview(on_gpu, Kokkos::ALL, j, Kokkos::ALL); };
  gf::copy_batch({{face(0), face(3)}}, stream);
  gf::fill(face(4), -1, stream);

  const grid<Kokkos::LayoutRight> found{"found", 4, 5, 6};
  gf::copy(found, on_gpu, stream);
  for_each_cell([&](int i, int j, int k) {
    CHECK(found(i, j, k) == (j == 4 ? -1 : source(i, j == 0 ? 3 : j, k)));
  });

  const Kokkos::View<int, Kokkos::HostSpace> scalar{"scalar"};
  gf::copy(scalar, Kokkos::subview(on_gpu, 1, 2, 3), stream);
  CHECK(scalar() == 123);
  CHECK_ERROR(gf::invalid_argument, gf::copy(found, face(0), stream), "4 x 5 x 6", "4 x 6");
}

TEST_CASE("only the last owner of a Kokkos allocation counts as a temporary", "[kokkos]") {
  start_kokkos();
  using row = Kokkos::View<int*, Kokkos::HostSpace>;
  const gf::stream stream{gf::device{0}};
  gf::device_buffer<int> memory(8, stream);
  const row kept{"kept", 8};
  CHECK_FALSE(gf::explain(memory, row{kept}, stream, async_form).blocks_caller);
  CHECK(gf::explain(memory, row{"last", 8}, stream, async_form).blocks_caller);
}

}  // namespace
}  // namespace gpuferry_test
