// What a solver's loop does between two ranks, beside the best that can be written by hand. It
// prints a table. With --single-thread, MPI is started without MPI_THREAD_MULTIPLE.
#include <cuda_fp16.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <ctime>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include <gpuferry/gpuferry.hpp>
#include <gpuferry/mpi.hpp>

namespace {

namespace gf = gpuferry;
using job = std::function<void()>;

constexpr int side = 256;
constexpr int padded = side + 2;
constexpr int face_cells = side * side;

double now_us() {
  return std::chrono::duration<double, std::micro>{
      std::chrono::steady_clock::now().time_since_epoch()}
      .count();
}

double median(std::vector<double> samples) {
  std::ranges::sort(samples);
  return samples[samples.size() / 2];
}

/// Each job's time on both ranks. They take turns, in runs of `repeats`.
std::vector<double> medians(const std::vector<job>& jobs, int repeats) {
  std::vector<std::vector<double>> samples(jobs.size());
  for (int round = 0; round < 11; ++round) {
    for (std::size_t nth = 0; nth < jobs.size(); ++nth) {
      jobs[nth]();
      MPI_Barrier(MPI_COMM_WORLD);
      const double start = now_us();
      for (int count = 0; count < repeats; ++count) jobs[nth]();
      MPI_Barrier(MPI_COMM_WORLD);
      samples[nth].push_back((now_us() - start) / repeats);
    }
  }
  std::vector<double> found;
  for (const auto& each : samples) found.push_back(median(each));
  return found;
}

__global__ void spin(long long nanoseconds) {
  const auto clock = [] {
    long long now = 0;
    asm volatile("mov.u64 %0, %globaltimer;" : "=l"(now));
    return now;
  };
  for (const long long end = clock() + nanoseconds; clock() < end;) {
  }
}

/// The cell of a face in the layer at that depth from its wall: 0 for ghosts, 1 for the interior.
__host__ __device__ std::size_t cell_of(int face, int depth, int row, int column) {
  const int layer = face % 2 == 0 ? depth : padded - 1 - depth;
  const int x = face / 2 == 0 ? layer : column + 1;
  const int y = face / 2 == 1 ? layer : (face / 2 == 0 ? column : row) + 1;
  const int z = face / 2 == 2 ? layer : row + 1;
  return static_cast<std::size_t>((z * padded + y) * padded + x);
}

/// One launch for all six faces.
template <class T>
__global__ void move_faces(T* grid, T* packed, bool packs) {
  const auto index = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const int face = index / face_cells;
  T& cell =
      grid[cell_of(packs ? face : face ^ 1, packs ? 1 : 0, index / side % side, index % side)];
  packs ? packed[index] = cell : cell = packed[index];
}

class pair_of_ranks {
 public:
  void first_messages() {
    for (const std::size_t bytes : {8U, 32U << 10, 256U << 10, 1U << 20, 4U << 20}) {
      const auto once = [&](const job& work) {
        MPI_Barrier(MPI_COMM_WORLD);
        const double start = now_us();
        work();
        return (now_us() - start) / 2;
      };
      const double ours = once(library_ping_pong(bytes));
      row("first message of " + std::to_string(bytes) + " B", ours, once(ping_pong(bytes, true)));
    }
  }

  void small_messages() {
    for (const std::size_t bytes : {8U, 255U, 4U << 10, 16U << 10}) {
      compare("message of " + std::to_string(bytes) + " B",
              {library_ping_pong(bytes), ping_pong(bytes, true), ping_pong(bytes, false)}, 40, 2);
    }
    compare("each of 64 messages of 4 KiB",
            {[&] { library_burst(); }, [&] { burst(true); }, [&] { burst(false); }}, 5,
            burst_count);
    const gf::device_span<double> sum{reinterpret_cast<double*>(data_.data()), 1};
    const auto by_hand = [&](bool as_rows) {
      download(0, 8);
      stream_.synchronize();
      MPI_Allreduce(MPI_IN_PLACE, host_.data(), 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
      upload(0, 8, as_rows);
      stream_.synchronize();
    };
    compare("all_reduce of one double",
            {[&] { world_.all_reduce(sum, gf::mpi::reduction::sum, stream_); },
             [&] { by_hand(true); }, [&] { by_hand(false); }},
            40);
  }

  void all_to_all() {
    for (const std::size_t bytes : {8U << 10, 1U << 20, 32U << 20}) {
      const auto by_hand = [&] {
        download(0, bytes);
        stream_.synchronize();
        const auto part = static_cast<int>(bytes / 2);
        MPI_Alltoall(host_.data(), part, MPI_BYTE, host_.data() + bytes, part, MPI_BYTE,
                     MPI_COMM_WORLD);
        upload(bytes, bytes, true);
        stream_.synchronize();
      };
      compare("all_to_all of " + std::to_string(bytes) + " B",
              {[&] { world_.all_to_all(data_.subspan(bytes, bytes), data_.first(bytes), stream_); },
               by_hand},
              3);
    }
  }

  /// The sender queues a millisecond of work and a message, and then computes for 20 ms. By hand it
  /// waits for that work first.
  void message_behind_work() {
    const auto delay = [&](bool by_hand) {
      MPI_Barrier(MPI_COMM_WORLD);
      double at = 0;
      if (leads_) {
        by_hand ? receive(8, true) : static_cast<void>(world_.recv(data_.first(8), 1, 0, stream_));
        at = now_us();
      } else {
        spin<<<1, 1, 0, stream_.get()>>>(1'000'000);
        cudaLaunchHostFunc(
            stream_.get(), [](void* end) { *static_cast<double*>(end) = -now_us(); }, &at);
        const auto sent =
            by_hand ? (send(8), gf::mpi::request{}) : world_.isend(data_.first(8), 0, 0, stream_);
        for (const double end = now_us() + 20'000; now_us() < end;) {
        }
        sent.wait();
      }
      MPI_Allreduce(MPI_IN_PLACE, &at, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
      return at;
    };
    std::array<std::vector<double>, 2> samples;
    for (std::size_t round = 0; round < 42; ++round)
      samples[round % 2].push_back(delay(round % 2 == 1));
    row("arrival after the stream's work", median(samples[0]), median(samples[1]));
    row("the same at worst", std::ranges::max(samples[0]), std::ranges::max(samples[1]));
  }

  void idle_cpu() {
    const auto used = [] {
      std::this_thread::sleep_for(std::chrono::milliseconds{50});
      const std::clock_t start = std::clock();
      std::this_thread::sleep_for(std::chrono::milliseconds{250});
      return 4e6 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    };
    row("CPU time in a second without requests", used());
    const auto unmatched = world_.irecv(data_.first(8), other_, 99, stream_);
    row("the same with a receive pending", used());
  }

  template <class T>
  void halo(const std::string& type) {
    constexpr std::size_t cells = std::size_t{padded} * padded * padded;
    constexpr std::size_t bytes = 6 * face_cells * sizeof(T);
    std::vector<T> start(cells);
    for (std::size_t cell = 0; cell < cells; ++cell)
      start[cell] = static_cast<T>(cell % 9973 * (leads_ ? 1 : 3));
    gf::device_buffer<T> grid(cells, stream_.device());
    const auto view = [&](int face, int depth) {
      const auto step = [&](int row, int column) {
        return static_cast<std::ptrdiff_t>(
            (cell_of(face, depth, row, column) - cell_of(face, depth, 0, 0)) * sizeof(T));
      };
      return gf::untyped_view{grid.data() + cell_of(face, depth, 0, 0),
                              sizeof(T),
                              {side, side},
                              {step(1, 0), step(0, 1)}};
    };
    gf::mpi::faces all;
    for (int face = 0; face < 6; ++face) {
      const gf::untyped_view interior = view(face, 1), ghosts = view(face ^ 1, 0);
      all.sends.emplace_back(interior, other_, face);
      all.receives.emplace_back(ghosts, other_, face);
    }
    gf::mpi::prepared_exchange prepared = world_.prepare_exchange(all);
    const auto launch = [&](std::size_t offset, bool packs) {
      move_faces<<<6 * face_cells / 256, 256, 0, stream_.get()>>>(
          grid.data(), reinterpret_cast<T*>(data_.data() + offset), packs);
    };
    const std::vector<job> ways{[&] { prepared.run(stream_); },
                                [&] {
                                  launch(0, true);
                                  download(0, bytes);
                                  stream_.synchronize();
                                  MPI_Sendrecv(host_.data(), bytes, MPI_BYTE, other_, 0,
                                               host_.data() + bytes, bytes, MPI_BYTE, other_, 0,
                                               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
                                  upload(bytes, bytes, false);
                                  launch(bytes, false);
                                  stream_.synchronize();
                                }};
    std::array<std::vector<T>, 2> results{start, start};
    for (std::size_t nth = 0; nth < 2; ++nth) {
      gf::copy(grid, start, stream_);
      ways[nth]();
      gf::copy(results[nth], grid, stream_);
    }
    if (results[0] != results[1] || results[0] == start) throw std::runtime_error{"wrong ghosts"};
    compare("six faces of 256^3 " + type, ways, 10);
  }

  /// For benchmarks/python/ranks.py to be held against.
  template <class T>
  void all_reduce(const std::string& type) {
    constexpr std::size_t most = 256U << 20;
    gf::device_buffer<T> values(most / sizeof(T), stream_.device());
    T* own = nullptr;
    cudaMalloc(&own, most);
    for (const std::size_t bytes : {64'000U, 1U << 20, 16U << 20, 64U << 20, 256U << 20}) {
      for (T* const data : {own, values.data()}) {
        const gf::device_span<T> part{data, bytes / sizeof(T)};
        gf::fill(part, T{}, stream_);
        const job reduce = [&] { world_.all_reduce(part, gf::mpi::reduction::sum, stream_); };
        row("all_reduce of " + std::to_string(bytes) + " B of " + type +
                (data == own ? ", cudaMalloc" : ", buffer"),
            medians({reduce}, bytes > 1U << 20 ? 3 : 30)[0]);
      }
    }
    cudaFree(own);
  }

  void heading() const {
    if (leads_)
      std::puts("| Case | gpuferry, us | By hand, us | Ratio |\n| --- | --: | --: | --: |");
  }

 private:
  static constexpr std::size_t burst_count = 64;
  static constexpr std::size_t burst_bytes = 4096;

  void row(const std::string& name, double ours, double by_hand = 0) const {
    if (leads_ && by_hand != 0) {
      std::printf("| %s | %.1f | %.1f | %.2f |\n", name.c_str(), ours, by_hand, ours / by_hand);
    } else if (leads_) {
      std::printf("| %s | %.1f | | |\n", name.c_str(), ours);
    }
  }

  /// The first job is the library's, and the best of the rest is its baseline.
  void compare(const std::string& name, const std::vector<job>& jobs, int repeats,
               double parts = 1) const {
    const std::vector<double> times = medians(jobs, repeats);
    row(name, times[0] / parts, *std::min_element(times.begin() + 1, times.end()) / parts);
  }

  void download(std::size_t offset, std::size_t bytes) {
    cudaMemcpyAsync(host_.data() + offset, data_.data() + offset, bytes, cudaMemcpyDeviceToHost,
                    stream_.get());
  }

  /// As two rows, a small upload does not wait for a time slice.
  void upload(std::size_t offset, std::size_t bytes, bool as_rows) {
    std::byte* const dst = data_.data() + offset;
    const std::size_t width = (bytes + 1) / 2;
    as_rows&& bytes < 32U << 10
        ? cudaMemcpy2DAsync(dst, width, host_.data() + offset, width, width, 2,
                            cudaMemcpyHostToDevice, stream_.get())
        : cudaMemcpyAsync(dst, host_.data() + offset, bytes, cudaMemcpyHostToDevice, stream_.get());
  }

  void send(std::size_t bytes) {
    download(0, bytes);
    stream_.synchronize();
    MPI_Send(host_.data(), static_cast<int>(bytes), MPI_BYTE, other_, 0, MPI_COMM_WORLD);
  }

  void receive(std::size_t bytes, bool as_rows) {
    MPI_Recv(host_.data(), static_cast<int>(bytes), MPI_BYTE, other_, 0, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
    upload(0, bytes, as_rows);
    stream_.synchronize();
  }

  [[nodiscard]] job in_turn(const job& out, const job& in) const {
    return [first = leads_ ? out : in, second = leads_ ? in : out] {
      first();
      second();
    };
  }

  job ping_pong(std::size_t bytes, bool as_rows) {
    return in_turn([=, this] { send(bytes); }, [=, this] { receive(bytes, as_rows); });
  }

  job library_ping_pong(std::size_t bytes) {
    return in_turn([=, this] { world_.send(data_.first(bytes), other_, 0, stream_); },
                   [=, this] { world_.recv(data_.first(bytes), other_, 0, stream_); });
  }

  void library_burst() {
    std::vector<gf::mpi::request> all;
    all.reserve(burst_count);
    for (std::size_t nth = 0; nth < burst_count; ++nth) {
      const auto part = data_.subspan(nth * burst_bytes, burst_bytes);
      all.push_back(leads_ ? world_.irecv(part, 1, 0, stream_) : world_.isend(part, 0, 0, stream_));
    }
    gf::mpi::wait_all(all);
    MPI_Barrier(MPI_COMM_WORLD);
  }

  void burst(bool as_rows) {
    std::array<MPI_Request, burst_count> all{};
    for (std::size_t nth = 0; !leads_ && nth < burst_count; ++nth)
      download(nth * burst_bytes, burst_bytes);
    stream_.synchronize();
    for (std::size_t nth = 0; nth < burst_count; ++nth) {
      std::byte* const part = host_.data() + nth * burst_bytes;
      leads_ ? MPI_Irecv(part, burst_bytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD, &all[nth])
             : MPI_Isend(part, burst_bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &all[nth]);
    }
    for (std::size_t nth = 0; nth < burst_count; ++nth) {
      MPI_Wait(&all[nth], MPI_STATUS_IGNORE);
      if (leads_) upload(nth * burst_bytes, burst_bytes, as_rows);
    }
    stream_.synchronize();
    MPI_Barrier(MPI_COMM_WORLD);
  }

  static int own_rank() {
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    cudaSetDevice(rank % gf::device_count());
    return rank;
  }

  int other_ = 1 - own_rank();
  bool leads_ = other_ == 1;
  gf::stream stream_{gf::device{(1 - other_) % gf::device_count()}};
  gf::device_buffer<std::byte> data_{64U << 20, stream_.device()};
  gf::pinned_host_buffer<std::byte> host_{64U << 20};
  gf::mpi::communicator world_{MPI_COMM_WORLD};
};

}  // namespace

int main(int argc, char** argv) try {
  const bool is_single = argc > 1 && std::string_view{argv[1]} == "--single-thread";
  int given = 0;
  MPI_Init_thread(&argc, &argv, is_single ? MPI_THREAD_SINGLE : MPI_THREAD_MULTIPLE, &given);
  MPI_Comm_size(MPI_COMM_WORLD, &given);
  if (given != 2) throw std::invalid_argument{"it needs 2 ranks on one machine: mpiexec -n 2"};
  pair_of_ranks ranks;
  ranks.heading();
  ranks.first_messages();
  ranks.small_messages();
  ranks.message_behind_work();
  ranks.idle_cpu();
  ranks.halo<float>("floats");
  ranks.halo<double>("doubles");
  ranks.all_to_all();
  ranks.all_reduce<__half>("float16");
  ranks.all_reduce<float>("float32");
  MPI_Finalize();
} catch (const std::exception& error) {
  std::fprintf(stderr, "gpuferry_bench_solver: %s\n", error.what());
  MPI_Abort(MPI_COMM_WORLD, 1);
}
