#include "self_test.hpp"

#include <array>
#include <iomanip>
#include <optional>
#include <ostream>
#include <string>

#include "checked_calls.hpp"
#include "sim/control.hpp"
#include "wording.hpp"

namespace machine_report {
namespace {

using end_pairs = std::vector<std::array<int, 2>>;
using call_maker = std::function<checked_call(int from, int to)>;

/// With one GPU, that GPU and itself.
end_pairs pairs_of_gpus() {
  const int count = gpuferry::device_count();
  end_pairs all;
  for (int from = 0; from < count; ++from) {
    for (int to = 0; to < count; ++to) {
      if (from != to || count == 1) all.push_back({from, to});
    }
  }
  return all;
}

/// Those that include GPU 0, which has every kind of link on most machines.
end_pairs pairs_with_first_gpu() {
  end_pairs all = pairs_of_gpus();
  std::erase_if(all, [](const auto& ends) { return ends[0] != 0 && ends[1] != 0; });
  return all;
}

end_pairs pairs_with_host() {
  end_pairs all;
  for (int gpu = 0; gpu < gpuferry::device_count(); ++gpu)
    all.insert(all.end(), {{host, gpu}, {gpu, host}});
  return all;
}

/// Prints a row for each kind of call, and counts what fails.
class result_table {
 public:
  explicit result_table(std::ostream& out) : out_{&out} {
    print_row("Call", "Passed", "Worst pair", "gpuferry", "plain CUDA");
  }

  [[nodiscard]] std::size_t failures() const { return failures_; }

  /// A call that `make` refuses is one that those ends do not have. `collective` calls name no
  /// pair.
  void add(const std::string& name, test_bed& bed, const end_pairs& ends, const call_maker& make,
           bool collective = false) {
    std::size_t passed = 0;
    std::vector<std::string> failed;
    std::optional<std::pair<outcome, std::string>> worst;
    for (const auto& [from, to] : ends) {
      const std::string where = collective ? "all GPUs" : leg_name({.from = from, .to = to});
      std::optional<checked_call> call;
      try {
        const outcome found = bed.try_call(call.emplace(make(from, to)));
        if (!found.intact) {
          failed.push_back(where + ": the data arrived wrong");
          continue;
        }
        ++passed;
        if (!worst || found.rate / found.plain_rate < worst->first.rate / worst->first.plain_rate)
          worst = {found, where};
      } catch (const gpuferry::invalid_argument& refusal) {
        if (call) failed.push_back(where + ": " + refusal.what());
      } catch (const gpuferry::out_of_memory&) {
        throw;
      } catch (const std::runtime_error& error) {
        failed.push_back(where + ": " + error.what());
      }
    }
    const std::size_t tried = passed + failed.size();
    print_row(name,
              tried == 0 ? "skipped" : std::to_string(passed) + " of " + std::to_string(tried),
              worst ? worst->second : "", worst ? gigabytes(worst->first.rate) : "",
              worst ? gigabytes(worst->first.plain_rate) : "");
    for (const std::string& each : failed) *out_ << "  FAILED " << each << '\n';
    failures_ += failed.size();
    out_->flush();
  }

 private:
  void print_row(const std::string& name, const std::string& passed, const std::string& where,
                 const std::string& own, const std::string& plain) const {
    *out_ << std::left << std::setw(34) << name << std::setw(10) << passed << std::setw(12) << where
          << std::right << std::setw(9) << own << std::setw(12) << plain << '\n';
  }

  std::ostream* out_;
  std::size_t failures_ = 0;
};

void test_paths(result_table& table, test_bed& bed) {
  using gpuferry::path;
  const auto flat = [&bed](std::size_t size, path way) -> call_maker {
    return [=, &bed](int from, int to) { return flat_call(bed, from, to, size, way); };
  };
  for (const path way :
       {path::automatic, path::peer, path::uva, path::host_staged, path::relay, path::multipath}) {
    table.add(std::string{"copy, "} + to_string(way), bed, pairs_of_gpus(), flat(bed.size(), way));
  }
  for (const path way : {path::automatic, path::host_staged}) {
    table.add(std::string{"compressed noise, "} + to_string(way), bed, pairs_with_first_gpu(),
              [&](int from, int to) { return compressed_call(bed, from, to, way); });
  }
  table.add("copy of 500,001 bytes", bed, pairs_of_gpus(), flat(500'001, path::automatic));
  table.add("copy in a graph", bed, pairs_with_first_gpu(),
            [&](int from, int to) { return captured_call(bed, from, to); });
  table.add("pinned copy", bed, pairs_with_host(), flat(bed.size(), path::automatic));
  table.add("pinned copy, multipath", bed, pairs_with_host(), flat(bed.size(), path::multipath));
}

void test_layouts(result_table& table, test_bed& bed) {
  const end_pairs ends = pairs_with_first_gpu();
  table.add("batch of 4 KiB pieces", bed, ends,
            [&](int from, int to) { return batch_call(bed, from, to); });
  table.add("layers of 4 KiB blocks", bed, ends,
            [&](int from, int to) { return blocks_call(bed, from, to); });
  table.add("rows of 8 bytes", bed, ends,
            [&](int from, int to) { return rows_call(bed, from, to, 8); });
  table.add("rows of 7 KiB", bed, ends,
            [&](int from, int to) { return rows_call(bed, from, to, 7168); });
  table.add("transpose, against a flat copy", bed, ends,
            [&](int from, int to) { return transpose_call(bed, from, to); });
}

void test_collectives(result_table& table, test_bed& bed) {
  const auto add = [&](const char* name, const std::function<checked_call()>& make) {
    table.add(
        name, bed, {{0, 0}}, [&](int, int) { return make(); }, true);
  };
  const int last = gpuferry::device_count() - 1;
  add("broadcast", [&] { return broadcast_call(bed, last); });
  add("scatter", [&] { return scatter_call(bed, 0); });
  add("gather", [&] { return gather_call(bed, last); });
  add("all_gather", [&] { return all_gather_call(bed); });
  add("all_to_all", [&] { return all_to_all_call(bed); });
  add("exchange of small faces", [&] { return exchange_call(bed, 1024); });
  add("exchange, 2 streams on each GPU", [&] { return exchange_call(bed, 1024, true); });
  add("exchange of large faces", [&] { return exchange_call(bed, bed.size() / 256); });
}

void list_unused_links(std::ostream& out) {
  for (const auto& [from, to] : pairs_of_gpus()) {
    const gpuferry::link_info link = gpuferry::topology::get().link(from, to);
    if (from < to && link.capable && !link.verified &&
        gpuferry::current_settings().peer == gpuferry::peer_mode::verify) {
      out << "WARNING: CUDA advertises peer access between GPUs " << from << " and " << to
          << ", but it is refused or loses data.\ngpuferry went round it. Run gpuferry-report "
             "without --self-test for the cause.\n";
    }
  }
}

}  // namespace

bool self_test(std::ostream& out, std::size_t copy_bytes) {
  out << "gpuferry " GPUFERRY_REPORT_VERSION " self-test, with " << size_name(copy_bytes)
      << " on each GPU. Rates are in GB/s" << (gpuferry_sim::find() != nullptr ? ", modelled" : "")
      << ", for the pair on which\ngpuferry gains least. \"skipped\" marks a path that no pair "
         "has.\n\n";
  result_table table{out};
  {
    test_bed plain{copy_bytes, false};
    test_paths(table, plain);
    test_layouts(table, plain);
    test_collectives(table, plain);
  }
  test_bed pooled{copy_bytes, true};
  table.add("copy of pool memory", pooled, pairs_of_gpus(), [&](int from, int to) {
    return flat_call(pooled, from, to, copy_bytes, gpuferry::path::automatic);
  });
  table.add("batch of pool memory", pooled, pairs_with_first_gpu(),
            [&](int from, int to) { return batch_call(pooled, from, to); });

  out << '\n' << gpuferry::topology::get() << '\n';
  list_unused_links(out);
  if (gpuferry::device_count() == 1)
    out << "There is one GPU, so no link between two was tested.\n";
  out << (table.failures() == 0 ? "All passed." : std::to_string(table.failures()) + " FAILED.")
      << '\n';
  return table.failures() == 0;
}

}  // namespace machine_report
