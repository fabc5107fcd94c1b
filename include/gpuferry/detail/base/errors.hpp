#pragma once

#include <cstdarg>
#include <cstddef>
#include <cstdio>
#include <string>
#include <string_view>

#include <gpuferry/error.hpp>

// Messages are built printf-style: it keeps error paths out of line and cheap to compile.
// NOLINTBEGIN(cert-dcl50-cpp)
namespace GPUFERRY_NAMESPACE::detail {

[[gnu::cold, gnu::noinline, gnu::format(printf, 1, 0)]] inline std::string vformat(
    const char* pattern, std::va_list arguments) {
  std::va_list again;
  va_copy(again, arguments);
  const int length = std::vsnprintf(nullptr, 0, pattern, again);
  va_end(again);
  std::string text(length > 0 ? static_cast<std::size_t>(length) : 0, '\0');
  static_cast<void>(std::vsnprintf(text.data(), text.size() + 1, pattern, arguments));
  return text;
}

[[gnu::cold, gnu::noinline, gnu::format(printf, 1, 2)]] inline std::string format(
    const char* pattern, ...) {
  std::va_list arguments;
  va_start(arguments, pattern);
  std::string text = vformat(pattern, arguments);
  va_end(arguments);
  return text;
}

/// Throws `invalid_argument`.
[[noreturn, gnu::cold, gnu::noinline, gnu::format(printf, 1, 2)]] inline void
throw_invalid_argument(const char* pattern, ...) {
  std::va_list arguments;
  va_start(arguments, pattern);
  const std::string text = vformat(pattern, arguments);
  va_end(arguments);
  throw invalid_argument{text};
}

/// Says which pieces or pairs of a batch are at fault, for a caller that has its own names for
/// them.
class invalid_piece : public invalid_argument {
 public:
  enum class fault { own, same_destination, overwrites_source };

  struct facts {
    fault kind;
    std::size_t index;
    std::size_t other = 0;         ///< What it overlaps.
    std::size_t cause_length = 0;  ///< The message ends in the cause of a fault of its own.
  };

  invalid_piece(const std::string& message, const facts& known)
      : invalid_argument{message}, found{known} {}

  facts found;
};

/// A message without the library's name, for use inside another.
[[nodiscard]] inline const char* without_prefix(const char* message) noexcept {
  constexpr std::string_view prefix = "gpuferry: ";
  return std::string_view{message}.starts_with(prefix) ? message + prefix.size() : message;
}

[[noreturn, gnu::cold]] inline void throw_invalid_piece(const char* noun, std::size_t index,
                                                        const invalid_argument& cause) {
  const char* const problem = without_prefix(cause.what());
  throw invalid_piece{format("%s %zu: %s", noun, index, problem),
                      {invalid_piece::fault::own, index, 0, std::string_view{problem}.size()}};
}

/// Rethrows the exception in hand, of the same type, with the operation's name in front.
[[noreturn, gnu::cold, gnu::noinline, gnu::format(printf, 1, 2)]] inline void rethrow_from(
    const char* pattern, ...) {
  std::va_list arguments;
  va_start(arguments, pattern);
  const std::string operation = vformat(pattern, arguments);
  va_end(arguments);
  const auto prefixed = [&](const error& cause) {
    return format("gpuferry: %s: %s", operation.c_str(), without_prefix(cause.what()));
  };
  try {
    throw;
  } catch (const invalid_piece& cause) {
    throw invalid_piece{prefixed(cause), cause.found};
  } catch (const invalid_argument& cause) {
    throw invalid_argument{prefixed(cause)};
  } catch (const out_of_memory& cause) {
    throw out_of_memory{prefixed(cause)};
  } catch (const cuda_error& cause) {
    throw cuda_error{cause.code(), prefixed(cause)};
  }
}

}  // namespace GPUFERRY_NAMESPACE::detail
// NOLINTEND(cert-dcl50-cpp)
