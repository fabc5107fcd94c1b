#pragma once

#include <algorithm>
#include <cctype>
#include <chrono>
#include <exception>
#include <functional>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

#include "support/catch.hpp"

namespace gpuferry_test {

/// Whether `text` contains `words`, in either case.
inline bool mentions(const std::string& text, const std::string& words) {
  const auto same = [](unsigned char a, unsigned char b) {
    return std::tolower(a) == std::tolower(b);
  };
  return std::search(text.begin(), text.end(), words.begin(), words.end(), same) != text.end();
}

template <class T>
std::string printed(const T& value) {
  std::ostringstream out;
  out << value;
  return out.str();
}

/// Checks that `action` throws an Error whose message is a sentence with all of `words` in it.
template <class Error>
void check_throws(const std::function<void()>& action, const std::vector<std::string>& words) {
  try {
    action();
    FAIL_CHECK("nothing was thrown");
  } catch (const Error& error) {
    const std::string message = error.what();
    CAPTURE(message);
    CHECK(std::count(message.begin(), message.end(), ' ') >= 3);
    for (const std::string& word : words) {
      CAPTURE(word);
      CHECK(mentions(message, word));
    }
  }
}

/// Polls until `condition` holds. The limit only ends a test that has already failed.
inline bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds{20};
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds{1});
  }
  return true;
}

/// The buffer from `allocate()` that reuses the cached memory at `address`, or an empty one. An
/// allocation waits only briefly for the GPUs, so on a busy CPU the first few may pin new memory.
template <class Allocate>
auto reallocate(const void* address, Allocate allocate) {
  std::vector<decltype(allocate())> others;  // Kept out of the cache.
  while (others.size() < 100) {
    auto next = allocate();
    if (next.data() == address) return next;
    others.push_back(std::move(next));
    std::this_thread::sleep_for(std::chrono::milliseconds{50});
  }
  return decltype(allocate()){};
}

/// Runs `work(index)` on `count` new threads and rethrows what any threw. Catch2's assertions are
/// not thread-safe, so with several threads `work` reports a failure by throwing.
inline void on_threads(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::vector<std::exception_ptr> errors(count);
  std::vector<std::thread> threads;
  threads.reserve(count);
  for (std::size_t index = 0; index < count; ++index) {
    threads.emplace_back([&, index] {
      try {
        work(index);
      } catch (...) {
        errors[index] = std::current_exception();
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace gpuferry_test

/// Checks that `expression` throws `Error`, with each of the given words in its message.
#define CHECK_ERROR(Error, expression, ...)                                           \
  do {                                                                                \
    INFO(#expression);                                                                \
    ::gpuferry_test::check_throws<Error>([&] { (void)(expression); }, {__VA_ARGS__}); \
  } while (false)
