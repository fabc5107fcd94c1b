#include "compute/suites.hpp"
#include "support/run_suites.hpp"

int main(int argc, char** argv) {
  return bench::run_suites(argc, argv,
                           {bench::add_busy_gpu, bench::add_layers, bench::add_permutations});
}
