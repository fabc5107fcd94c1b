#include "profile.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>
#include <map>
#include <memory>
#include <span>
#include <string_view>
#include <utility>

#include <gpuferry/detail/base/errors.hpp>

#include "symbolizer.hpp"

namespace gpuferry_run {
namespace {

std::string file_name_of(const std::string& path) { return std::filesystem::path{path}.filename(); }

/// Without its return type, parameters and template arguments.
std::string short_name(const std::string& function) {
  std::string name;
  int depth = 0;
  for (const char each : function) {
    const bool opens = each == '(' || each == '[' || (each == '<' && !function.starts_with("0x"));
    if (opens || each == ')' || each == ']' || each == '>') {
      depth += opens ? 1 : -1;
    } else if (depth == 0) {
      name += each;
    }
  }
  for (const std::string_view unwanted : {" const", "::::"}) {
    for (std::size_t at = 0; (at = name.find(unwanted)) != std::string::npos;) {
      name.replace(at, unwanted.size(), unwanted[0] == ':' ? "::" : "");
    }
  }
  name.erase(name.find_last_not_of(' ') + 1);
  name.erase(0, name.rfind(' ') + 1).erase(0, name.find_first_not_of(':'));
  return name.ends_with("operator") ? name + "()" : name;
}

/// The runtime may be linked into the program, where only its symbols tell it apart.
bool is_cuda(const std::string& module, const std::string& function) {
  const std::string name = file_name_of(module);
  const std::string unqualified = short_name(function);
  return name.starts_with("libcudart") || name.starts_with("libcuda.") ||
         unqualified.starts_with("libcudart_static_") || unqualified.starts_with("__cudart") ||
         unqualified.starts_with("cudart::") || unqualified.starts_with("cudaMemcpy") ||
         unqualified == "cudaMallocHost" || unqualified == "cudaHostAlloc";
}

class file_reader {
 public:
  file_reader(const profile_file& file, symbolizer& symbols) : file_{&file}, symbols_{&symbols} {}

  [[nodiscard]] call_site name(const site& recorded) const {
    const auto frames =
        std::span{recorded.frames}.first(std::min<std::size_t>(recorded.depth, site::max_frames));
    if (recorded.is_python && !frames.empty()) {
      return {text(frames[0].function), text(frames[0].file), static_cast<int>(frames[0].place),
              ""};
    }
    for (std::size_t index = 0; index < frames.size(); ++index) {
      const std::string module = text(frames[index].file);
      const source_place found =
          has_changed(module) ? source_place{} : symbols_->find(module, frames[index].place);
      if (!is_cuda(module, found.function)) {
        return {found.function.empty() ? offsets(frames.subspan(index)) : found.function,
                found.file, found.line, module};
      }
    }
    return {"other call sites", "", 0, ""};
  }

 private:
  /// A program may be rebuilt while it runs.
  [[nodiscard]] bool has_changed(const std::string& module) const {
    std::error_code ignored;
    return std::filesystem::last_write_time(module, ignored) > file_->first_call;
  }

  [[nodiscard]] std::string text(std::uint32_t offset) const {
    const std::size_t size = file_->text.size();
    return offset < size
               ? std::string{&file_->text[offset], strnlen(&file_->text[offset], size - offset)}
               : "";
  }

  /// In a stripped program the first few may be the runtime's, so they all count.
  [[nodiscard]] static std::string offsets(std::span<const frame> frames) {
    std::string list;
    for (std::size_t index = 0; index < frames.size() && frames[index].file == frames[0].file;
         ++index) {
      list += gpuferry::detail::format("%s%#lx", index == 0 ? "" : "<", frames[index].place);
    }
    return list;
  }

  const profile_file* file_;
  symbolizer* symbols_;
};

void read_events(std::istream& in, std::uint64_t count, process_profile& into) {
  into.events.resize(std::min<std::uint64_t>(count, profile_file::max_events));
  into.events_dropped = count - into.events.size();
  in.read(reinterpret_cast<char*>(into.events.data()),
          static_cast<std::streamsize>(into.events.size() * sizeof(event)));
  std::erase_if(into.events, [&](const event& each) {
    return each.start == 0 || each.site >= into.sites.size();
  });
  std::ranges::sort(into.events, {}, &event::start);
}

}  // namespace

run_profile read_profile(const std::filesystem::path& folder) {
  run_profile run;
  symbolizer symbols;
  const auto file = std::make_unique<profile_file>();
  for (const auto& entry : std::filesystem::directory_iterator{folder}) {
    std::ifstream in{entry.path(), std::ios::binary};
    if (!in.read(reinterpret_cast<char*>(file.get()), sizeof *file) ||
        file->version != profile_file::current_version || file->site_count == 0) {
      continue;
    }
    process_profile& process = run.processes.emplace_back();
    process.process = file->process;
    process.command.assign(file->command.data(),
                           strnlen(file->command.data(), file->command.size()));
    process.command.erase(process.command.find_last_not_of(' ') + 1);
    const file_reader reader{*file, symbols};
    for (const site& each : std::span{file->sites}.first(
             std::min<std::size_t>(file->site_count, profile_file::max_sites))) {
      process.sites.push_back({reader.name(each), each.kind, each.sums});
      run.lacks_names = run.lacks_names || (!each.is_python && !symbols.is_available());
    }
    read_events(in, file->event_count, process);
  }
  std::ranges::sort(run.processes, {}, &process_profile::process);
  return run;
}

std::vector<site_profile> merged(const std::vector<site_profile>& sites) {
  std::map<std::pair<call_site, call_kind>, totals> sums;
  for (const site_profile& each : sites) {
    sums[{each.where, each.kind}] += each.sums;
  }
  std::vector<site_profile> all;
  all.reserve(sums.size());
  for (const auto& [key, sum] : sums) {
    all.push_back({key.first, key.second, sum});
  }
  // A copy that runs after its call costs at least what could be saved on it.
  std::ranges::stable_sort(all, std::greater{}, [](const site_profile& each) {
    return std::max(each.sums.time, advice_for(each.sums).saving);
  });
  return all;
}

advice advice_for(const totals& sums) {
  constexpr std::uint64_t least_worth_saying = 1'000'000;
  const std::uint64_t most =
      std::max({sums.saved_by_run, sums.saved_by_batch, sums.saved_by_pinning});
  if (most < std::max(least_worth_saying, sums.time / 10)) {
    return {"none", "There is nothing to gain.", 0};
  }
  if (2 * sums.saved_by_run >= most) {  // That takes no change to the program.
    return sums.calls_without_peer_access != 0
               ? advice{"peer_access", "Peer access is off. gpuferry-run would test and enable it.",
                        sums.saved_by_run}
               : advice{"run", "Run it under gpuferry-run.", sums.saved_by_run};
  }
  return most == sums.saved_by_batch
             ? advice{"batch",
                      "Batch these small copies: cudaMemcpyBatchAsync, or gpuferry's copy_batch or "
                      "copy_many.",
                      most}
             : advice{"pin",
                      "Pin this reused range: cudaHostRegister, or gpuferry's host_registration.",
                      most};
}

const char* name_of(memory kind) {
  constexpr std::array names{"pageable", "pinned", "device", "managed", "other"};
  return names[std::min(static_cast<std::size_t>(kind), names.size() - 1)];
}

const char* name_of(operation what) {
  constexpr std::array names{"copy", "peer_copy", "rows", "batch", "pinned_allocation"};
  return names[std::min(static_cast<std::size_t>(what), names.size() - 1)];
}

std::string text_of(const call_kind& kind) {
  if (kind.what == operation::pinned_allocation || kind.what == operation::peer_copy) {
    return kind.what == operation::peer_copy ? "between GPUs" : "pinned allocation";
  }
  const std::string way = std::string{name_of(kind.src)} + " to " + name_of(kind.dst);
  return kind.what == operation::copy ? way : way + ", " + name_of(kind.what);
}

std::string text_of(const call_site& where) {
  const std::string function = where.module.empty() ? where.function : short_name(where.function);
  if (!where.file.empty()) {
    return function + " (" + file_name_of(where.file) + ':' + std::to_string(where.line) + ')';
  }
  return where.module.empty() ? function : function + " (" + file_name_of(where.module) + ')';
}

}  // namespace gpuferry_run
