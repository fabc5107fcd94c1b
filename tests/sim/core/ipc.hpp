#pragma once

// Legacy IPC: device memory and events that other processes open by handle.

#include <cuda.h>

#include <optional>

#include "core/work.hpp"

namespace gpuferry_sim {

void export_memory(CUipcMemHandle* result, CUdeviceptr address);
void open_memory(CUdeviceptr* result, CUipcMemHandle handle, unsigned flags);
void close_memory(CUdeviceptr address);
/// Ends the sharing of memory that is being freed, or of a mapping whose context ends.
void stop_sharing(allocation& memory);

/// The records of an interprocess event. Each gets a number when it is queued, and writes that to a
/// slot when it runs, so that any process can wait for exactly that record.
class shared_records {
 public:
  /// Those of a new event.
  shared_records();
  /// Those of another process's event.
  explicit shared_records(std::shared_ptr<shared_file> file);
  shared_records(const shared_records&) = delete;
  shared_records& operator=(const shared_records&) = delete;
  ~shared_records();

  [[nodiscard]] bool imported() const { return imported_; }
  [[nodiscard]] const shared_file& file() const { return *memory_->shared; }
  /// Makes a new record the newest, and returns the command that completes it.
  [[nodiscard]] value_write begin_record();
  /// The wait for the newest record, unless there is none or begin_record() gave it.
  [[nodiscard]] std::optional<value_wait> newest_from_elsewhere() const;

 private:
  struct layout;

  [[nodiscard]] layout& shared() const;
  [[nodiscard]] operand slot_of(std::uint32_t number) const;

  std::shared_ptr<allocation> memory_ = std::make_shared<allocation>();
  bool imported_ = false;
  std::uint32_t own_newest_ = 0;
};

void export_event(CUipcEventHandle* result, CUevent handle);
void open_event(CUevent* result, CUipcEventHandle handle);

}  // namespace gpuferry_sim
