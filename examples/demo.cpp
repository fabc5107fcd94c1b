// Moves random data from the host to a GPU, to another GPU and back, once by each path. Prints the
// route and the rate of every leg and verifies what arrives.
#include <gpuferry/gpuferry.hpp>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iomanip>
#include <iostream>
#include <random>
#include <string>
#include <vector>

#include "sim/control.hpp"

namespace gf = gpuferry;

namespace {

using word = std::uint64_t;

bool simulated() { return gpuferry_sim::find() != nullptr; }

double seconds_now() {
  if (const auto* simulator = gpuferry_sim::find()) return simulator->clock();
  return std::chrono::duration<double>{std::chrono::steady_clock::now().time_since_epoch()}.count();
}

std::string name_of(gf::device gpu) { return "GPU " + std::to_string(gpu.id()); }

class tour {
 public:
  tour(std::size_t count, gf::device first) : count_{count}, stream_{first}, near_(count, first) {}

  /// Host to the first GPU, to `second` by `path`, and back. Returns false if the data is wrong.
  template <class HostMemory>
  bool round_trip(const std::string& host, gf::device second, gf::path path) {
    std::cout << '\n' << gf::to_string(path) << ", with " << host << " host memory\n";
    gf::device_buffer<word> far(count_, second);
    try {
      (void)gf::explain(far, near_, stream_, {.path = path});
    } catch (const gf::invalid_argument& refusal) {
      std::cout << "  not possible here: " << refusal.what() << '\n';
      return true;
    }

    HostMemory sent(count_);
    HostMemory received(count_);
    std::generate(sent.begin(), sent.end(), std::ref(random_));
    std::fill(received.begin(), received.end(), word{0});

    const std::string first = name_of(near_.device());
    leg("host -> " + first, near_, sent, {});
    leg(first + " -> " + name_of(second), far, near_, {.path = path});
    leg(name_of(second) + " -> host", received, far, {});

    const bool intact = std::equal(sent.begin(), sent.end(), received.begin());
    std::cout << (intact ? "  verified\n" : "  WRONG DATA\n");
    return intact;
  }

 private:
  template <class Dst, class Src>
  void leg(const std::string& title, Dst& dst, const Src& src, gf::copy_options how) {
    // The first copy on a route also sets it up, so the second is the one timed.
    double elapsed = 0;
    for (int pass = 0; pass < 2; ++pass) {
      const double start = seconds_now();
      gf::copy(dst, src, stream_, how);
      stream_.synchronize();
      elapsed = seconds_now() - start;
    }
    const double rate = static_cast<double>(count_ * sizeof(word)) / elapsed / 1e9;
    std::cout << "  " << std::left << std::setw(15) << title << std::right << std::fixed
              << std::setprecision(1) << std::setw(7) << rate
              << (simulated() ? " GB/s modelled  " : " GB/s  ")
              << gf::explain(dst, src, stream_, how) << '\n';
  }

  std::size_t count_;
  gf::stream stream_;
  gf::device_buffer<word> near_;
  std::mt19937_64 random_{std::random_device{}()};
};

}  // namespace

int main() try {
  if (const auto* simulator = gpuferry_sim::find()) {
    std::cout << "Running on the simulator (machine " << simulator->machine()
              << "): the bytes really move, but every rate is modelled.\n";
  }
  const bool two_gpus = gf::device_count() > 1;
  if (!two_gpus) std::cout << "There is one GPU, so the paths between GPUs are forced on it.\n";
  const gf::device first{0};
  const gf::device second{two_gpus ? 1 : 0};

  const std::size_t mebibytes = simulated() ? 32 : 256;
  std::cout << "Each copy moves " << mebibytes << " MiB.\n";
  tour demo{(mebibytes << 20U) / sizeof(word), first};

  using pinned = gf::pinned_host_buffer<word>;
  bool intact = demo.round_trip<pinned>("pinned", first, gf::path::local);
  intact &= demo.round_trip<pinned>("pinned", second, gf::path::peer);
  intact &= demo.round_trip<pinned>("pinned", second, gf::path::uva);
  intact &= demo.round_trip<std::vector<word>>("pageable", second, gf::path::host_staged);

  std::cout << '\n' << gf::topology::get() << '\n';
  return intact ? 0 : 1;
} catch (const gf::error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
