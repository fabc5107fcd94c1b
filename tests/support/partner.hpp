#pragma once

// Tests of two processes. The second is the same test, started afresh and joined by a socket.

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <cstdlib>
#include <future>
#include <optional>
#include <stdexcept>
#include <string>
#include <system_error>

#include <fcntl.h>

#include "support/process.hpp"

namespace gpuferry_test {

/// One end of the socket. A call throws if the other process has ended.
class channel {
 public:
  explicit channel(int socket) : socket_{socket} {}

  void send_bytes(const void* data, std::size_t size) const {
    expect(::send(socket_, data, size, MSG_NOSIGNAL), static_cast<ssize_t>(size));
  }

  void receive_bytes(void* data, std::size_t size) const {
    expect(::recv(socket_, data, size, MSG_WAITALL), static_cast<ssize_t>(size));
  }

  template <class T>
  void send(const T& value) const {
    send_bytes(std::bit_cast<std::array<char, sizeof(T)>>(value).data(), sizeof(T));
  }

  template <class T>
  [[nodiscard]] T receive() const {
    std::array<char, sizeof(T)> message{};
    receive_bytes(message.data(), sizeof(T));
    return std::bit_cast<T>(message);
  }

  /// Returns once both processes have called it.
  void meet() const {
    send('m');
    expect(receive<char>(), 'm');
  }

  /// Waits for a message, and is false if the other process has ended its part instead.
  [[nodiscard]] bool has_more() const {
    char next = 0;
    return ::recv(socket_, &next, 1, MSG_PEEK) == 1;
  }

  /// Returns once the partner has ended and been reaped.
  void await_end() const { expect(has_more() ? 1 : 0, 0); }

 private:
  static void expect(ssize_t got, ssize_t wanted) {
    if (got != wanted) throw std::runtime_error{"the other process ended or fell out of step"};
  }

  int socket_;
};

/// How the second process starts. A test that starts several gives each a role of its own.
struct partner {
  std::string role = "partner";
  environment variables{};
};

/// Runs `here` in this process and `there` in a partner, each with a channel to the other, and
/// gives the partner's result. The partner runs all the rest of the test too, but there this
/// returns nothing, and does nothing for other roles.
template <class Here, class There>
std::optional<process_result> run_with(partner second, Here here, There there) {
  constexpr const char* socket_variable = "GPUFERRY_TEST_SOCKET";
  if (const char* const inherited = std::getenv(socket_variable)) {
    if (scenario() == second.role) there(channel{std::stoi(inherited)});
    return std::nullopt;
  }
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) {
    throw std::system_error{errno, std::generic_category(), "socketpair"};
  }
  ::fcntl(ends[0], F_SETFD, FD_CLOEXEC);
  second.variables.push_back(std::string{socket_variable} + '=' + std::to_string(ends[1]));
  std::future<process_result> running = std::async(std::launch::async, [&] {
    process_result ended = run_scenario(second.role, second.variables);
    ::shutdown(ends[1], SHUT_RDWR);
    return ended;
  });
  const auto finish = [&] {
    ::shutdown(ends[0], SHUT_WR);
    process_result ended = running.get();
    for (const int end : ends) ::close(end);
    return ended;
  };
  try {
    here(channel{ends[0]});
  } catch (...) {
    check_passed(finish());
    throw;
  }
  return finish();
}

/// The same, failing the test unless the partner passes.
template <class Here, class There>
void together(const partner& second, Here here, There there) {
  if (const auto result = run_with(second, here, there)) check_passed(*result);
}

template <class Here, class There>
void together(Here here, There there) {
  together({}, here, there);
}

}  // namespace gpuferry_test
