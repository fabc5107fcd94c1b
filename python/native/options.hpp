#pragma once

// The keywords that every copying call takes.

#include <optional>

#include "streams.hpp"

namespace gpuferry_python {

struct call_options {
  nb::handle given_stream;
  std::optional<stream_name> stream{};
  bool is_private_stream = false;  ///< The package waits for it before anyone sees the results.
  bool non_blocking = false;
  gf::copy_options copy{.pageable = gf::pageable::snapshot};

  /// `keywords` is an `Options` of _options.py, or a plain tuple of the same.
  explicit call_options(const nb::tuple& keywords) : given_stream{keywords[0].ptr()} {
    static from_package name_stream{"gpuferry._streams", "name_of"};
    static from_package number_of{"gpuferry._options", "number_of"};
    static const nb::handle snapshot = interned("snapshot"), automatic = interned("automatic"),
                            normal = interned("normal");
    if (!given_stream.is_none()) {
      const nb::object name = name_stream(given_stream);
      stream = {nb::cast<std::uintptr_t>(name[0]), nb::cast<int>(name[1])};
      is_private_stream = nb::isinstance<side_stream>(given_stream);
    }
    non_blocking = static_cast<bool>(nb::bool_{keywords[1]});
    const auto read = [&]<class Enum>(Enum& choice, const char* name, nb::handle word,
                                      nb::handle usual) {
      if (!word.is(usual)) {
        choice = static_cast<Enum>(nb::cast<int>(number_of(name, word)));
      }
    };
    read(copy.pageable, "pageable", keywords[2], snapshot);
    read(copy.path, "path", keywords[3], automatic);
    read(copy.priority, "priority", keywords[4], normal);
  }

  /// Whether the frameworks' own calls can do all that these ask for.
  [[nodiscard]] bool are_usual() const noexcept {
    return !stream && copy.pageable == gf::pageable::snapshot && copy.path == gf::path::automatic &&
           copy.priority == gf::priority::normal;
  }
};

}  // namespace gpuferry_python
