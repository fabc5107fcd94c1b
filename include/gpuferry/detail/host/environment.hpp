#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include <gpuferry/detail/base/errors.hpp>
#include <gpuferry/detail/base/light_std.hpp>
#include <gpuferry/settings.hpp>

namespace GPUFERRY_NAMESPACE::detail {

inline constexpr unsigned max_count = 1024;  ///< Of threads, or of SMs.

using cpu_mask = decltype(settings::host_cpus);

[[nodiscard, gnu::cold, gnu::noinline]] inline bool is_any_of(
    std::string_view word, std::initializer_list<const char*> choices) noexcept {
  return any_where(choices, [&](const char* each) { return word == each; });
}

/// Removes leading digits from `text` and returns them.
inline std::string_view take_digits(std::string_view& text) noexcept {
  const std::string_view digits{text.data(),
                                std::min(text.find_first_not_of("0123456789"), text.size())};
  text.remove_prefix(digits.size());
  return digits;
}

[[nodiscard]] inline long double value_of(std::string_view digits) noexcept {
  long double value = 0;
  for (const char digit : digits) {
    value = value * 10 + (digit - '0');
  }
  return value;
}

// The parsers take lower-case text with no space around it.

[[nodiscard, gnu::cold, gnu::noinline]] inline std::optional<bool> parse_switch(
    std::string_view text) noexcept {
  if (is_any_of(text, {"1", "on", "true", "yes"})) {
    return true;
  }
  return is_any_of(text, {"0", "off", "false", "no"}) ? std::optional{false} : std::nullopt;
}

[[nodiscard, gnu::cold, gnu::noinline]] inline std::optional<peer_mode> parse_peer_mode(
    std::string_view text) noexcept {
  if (text == "trust") {
    return peer_mode::trust;
  }
  if (const auto on = is_any_of(text, {"verify", "auto"}) ? true : parse_switch(text)) {
    return *on ? peer_mode::verify : peer_mode::off;
  }
  return std::nullopt;
}

[[nodiscard, gnu::cold, gnu::noinline]] inline std::optional<kernels> parse_kernels(
    std::string_view text) noexcept {
  if (text == "prefer") {
    return kernels::prefer;
  }
  if (text == "never" || parse_switch(text) == false) {
    return kernels::never;
  }
  return is_any_of(text, {"auto", "automatic"}) || parse_switch(text)
             ? std::optional{kernels::automatic}
             : std::nullopt;
}

[[nodiscard, gnu::cold, gnu::noinline]] inline std::optional<unsigned> parse_count(
    std::string_view text) noexcept {
  if (text == "auto") {
    return 0;
  }
  const long double count = value_of(take_digits(text));
  if (!text.empty() || count > max_count) {
    return std::nullopt;
  }
  return static_cast<unsigned>(count);
}

[[nodiscard, gnu::cold, gnu::noinline]] inline std::optional<unsigned> parse_count_limit(
    std::string_view text) noexcept {
  return is_any_of(text, {"unlimited", "max", "inf"}) ? 0 : parse_count(text);
}

/// A list as `taskset -c` takes it, such as "0-3,8,16-31:2". Spaces may separate its parts too.
[[nodiscard, gnu::cold, gnu::noinline]] inline std::optional<cpu_mask> parse_cpus(
    std::string_view text) noexcept {
  cpu_mask cpus;
  if (is_any_of(text, {"auto", "all"})) {
    return cpus;
  }
  const auto skip_spaces = [&] {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  };
  const auto take = [&](char mark) {
    const bool found = text.starts_with(mark);
    text.remove_prefix(found ? 1 : 0);
    return found;
  };
  // Gives the mask's size for anything but a number below that.
  const auto take_number = [&] {
    skip_spaces();
    const std::string_view digits = take_digits(text);
    skip_spaces();
    return digits.empty() || value_of(digits) > cpus.size()
               ? cpus.size()
               : static_cast<std::size_t>(value_of(digits));
  };
  do {
    const std::size_t first = take_number();
    const std::size_t last = take('-') ? take_number() : first;
    const std::size_t step = take(':') ? take_number() : 1;
    if (first > last || std::max(last, step) == cpus.size() || step == 0) {
      return std::nullopt;
    }
    for (std::size_t cpu = first; cpu <= last; cpu += step) {
      cpus[cpu] = true;
    }
    take(',');
  } while (!text.empty());
  return cpus;
}

/// Units are powers of 1,024 however they are spelt. The decimal mark is a point in any locale.
[[nodiscard, gnu::cold, gnu::noinline]] inline std::optional<std::size_t> parse_size(
    std::string_view text) noexcept {
  if (parse_switch(text) == false) {
    return 0;
  }
  const std::string_view whole = take_digits(text);
  std::string_view fraction;
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    fraction = take_digits(text);
  }
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));

  long double bytes = value_of(fraction);
  for (std::size_t place = 0; place < fraction.size(); ++place) {
    bytes /= 10;
  }
  bytes += value_of(whole);

  constexpr std::string_view units = "kmgt";
  const std::size_t unit = text.empty() ? units.size() : units.find(text.front());
  const bool has_unit = unit < units.size();
  if (has_unit) {
    bytes *= static_cast<long double>(std::size_t{1} << (10 * (unit + 1)));
    text.remove_prefix(1);
  }
  const bool well_formed = has_unit ? is_any_of(text, {"", "b", "i", "ib"})
                                    : is_any_of(text, {"", "b"}) && fraction.empty();
  if (!well_formed || (whole.empty() && fraction.empty()) ||
      !(bytes < static_cast<long double>(PTRDIFF_MAX))) {
    return std::nullopt;
  }
  return static_cast<std::size_t>(bytes);
}

/// "Off" is refused, since it could mean either no limit or a limit of nothing.
[[nodiscard, gnu::cold, gnu::noinline]] inline std::optional<std::size_t> parse_limit(
    std::string_view text) noexcept {
  if (text != "0" && parse_switch(text) == false) {
    return std::nullopt;
  }
  return is_any_of(text, {"unlimited", "max", "inf"}) ? SIZE_MAX : parse_size(text);
}

/// The variable's value in lower case with no space around it; empty if it is not set.
[[nodiscard, gnu::cold, gnu::noinline]] inline std::string normalised(const char* raw) {
  std::string text{raw != nullptr ? raw : ""};
  constexpr const char* space = " \t\r\n";
  text.erase(text.find_last_not_of(space) + 1);
  text.erase(0, text.find_first_not_of(space));
  for (char& letter : text) {
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  }
  return text;
}

/// Changes the settings for which `text_of(name)` gives text. A setting's name is that of its
/// variable, or else of its member.
template <class TextOf>
[[nodiscard]] settings parse_settings(settings chosen, bool by_variable, TextOf text_of) {
  const auto read = [&](const char* variable, const char* member, auto& setting, auto parse,
                        const char* expected) {
    const char* const name = by_variable ? variable : member;
    const char* const raw = text_of(name);
    if (const std::string text = normalised(raw); !text.empty()) {
      const auto value = parse(text);
      if (!value) {
        throw_invalid_argument("%s is \"%s\", but must be %s", name, raw, expected);
      }
      setting = *value;
    }
  };
  constexpr const char* a_size = "a size such as 512M, 512MiB or 1.5G";
  constexpr const char* a_count = "auto, or from 0 to 1024";
  constexpr const char* a_limit = "unlimited, or a size such as 0, 512M or 1.5G";
  read("GPUFERRY_P2P", "peer", chosen.peer, parse_peer_mode, "verify (or on), trust or off");
  read("GPUFERRY_HOST_THREADS", "host_threads", chosen.host_threads, parse_count, a_count);
  read("GPUFERRY_PINNED_BUDGET", "pinned_budget", chosen.pinned_budget, parse_size, a_size);
  read("GPUFERRY_PINNED_CACHE", "pinned_cache", chosen.pinned_cache, parse_size, a_size);
  read("GPUFERRY_LOG", "log_routes", chosen.log_routes, parse_switch, "on or off");
  read("GPUFERRY_SCRATCH_BUDGET", "scratch_budget", chosen.scratch_budget, parse_limit, a_limit);
  read("GPUFERRY_RELEASE_THRESHOLD", "release_threshold", chosen.release_threshold, parse_limit,
       a_limit);
  read("GPUFERRY_KERNELS", "kernels", chosen.kernels, parse_kernels,
       "automatic (or on), never (or off) or prefer");
  read("GPUFERRY_MAX_SMS", "max_sms", chosen.max_sms, parse_count_limit, a_count);
  read("GPUFERRY_HOST_CPUS", "host_cpus", chosen.host_cpus, parse_cpus,
       "auto, or a list of CPUs from 0 to 1023, such as 0-3,8");
  return chosen;
}

[[nodiscard, gnu::cold, gnu::noinline]] inline settings settings_from_environment() {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): only read.
  return parse_settings({}, true, [](const char* name) { return std::getenv(name); });
}

}  // namespace GPUFERRY_NAMESPACE::detail
