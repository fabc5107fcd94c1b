// Host memory whose pages fault during the copy. Every sample gets a new mapping, made and removed
// outside the timing.
#include <cerrno>
#include <cstdio>
#include <memory>
#include <optional>
#include <system_error>

#include "suites.hpp"
#include "support/contenders.hpp"
#include "support/mapping.hpp"

namespace bench {
namespace {

/// A temporary file whose contents are in the page cache.
std::shared_ptr<std::FILE> cached_file(std::span<const std::byte> contents) {
  const auto fail = [] {
    return std::system_error{errno, std::generic_category(), "writing a temporary file"};
  };
  std::FILE* const opened = std::tmpfile();
  if (opened == nullptr) throw fail();
  std::shared_ptr<std::FILE> file{opened, [](std::FILE* done) { (void)std::fclose(done); }};
  if (std::fwrite(contents.data(), 1, contents.size(), opened) != contents.size() ||
      std::fflush(opened) != 0) {
    throw fail();
  }
  return file;
}

comparison mapped_file_plan(workspace& work, std::size_t bytes) {
  const auto file = cached_file(work.data().first(bytes));
  const auto mapped = std::make_shared<std::optional<mapping>>();
  const auto sink = work.device_sink().first(bytes);
  gf::stream& stream = work.stream();

  const auto upload = [&](const char* name, auto copy_from) {
    return contender{.name = name,
                     .call = [=] { copy_from((*mapped)->bytes()); },
                     .wait = plain_wait(stream.get()),
                     .destinations = {work.device_sink_region(bytes)},
                     .set_up = [=] { mapped->emplace(bytes, ::fileno(file.get())); },
                     .tear_down = [=] { mapped->reset(); }};
  };
  const auto library = [sink, &stream](std::span<const std::byte> source) {
    gf::copy(sink, source, stream);
  };
  const auto baseline = [sink, &stream](std::span<const std::byte> source) {
    plain_copy(sink.data(), source.data(), source.size(), stream.get());
  };
  return {.contenders = {upload("library", library), upload("baseline", baseline)},
          .min_samples = 3};
}

/// Poisoning would touch the destination; its zeros serve as the poison.
comparison untouched_plan(workspace& work, std::size_t bytes) {
  const auto mapped = std::make_shared<std::optional<mapping>>();
  const auto source = work.device_source().first(bytes);
  gf::stream& stream = work.stream();

  const auto download = [&](const char* name, auto copy_to) {
    return contender{.name = name,
                     .call = [=] { copy_to((*mapped)->bytes()); },
                     .wait = plain_wait(stream.get()),
                     .set_up = [=] { mapped->emplace(bytes); },
                     .verify =
                         [=, &work] {
                           work.data().verify({(*mapped)->bytes().data(), bytes});
                         },
                     .tear_down = [=] { mapped->reset(); }};
  };
  const auto library = [source, &stream](std::span<std::byte> sink) {
    gf::copy(sink, source, stream);
  };
  const auto baseline = [source, &stream](std::span<std::byte> sink) {
    plain_copy(sink.data(), source.data(), sink.size(), stream.get());
  };
  return {.contenders = {download("library", library), download("baseline", baseline)},
          .min_samples = 3};
}

}  // namespace

void add_cold_memory(registry& all) {
  all.add_comparison("cold/mapped_file", {all.max_size()}, mapped_file_plan);
  all.add_comparison("cold/untouched", {all.max_size()}, untouched_plan);
}

}  // namespace bench
