#pragma once

#include <gpuferry/detail/entry/linkage.hpp>
#include <gpuferry/detail/process.hpp>
#include <gpuferry/device.hpp>

namespace gpuferry {

GPUFERRY_DETAIL_ENTRY int device_count() {
  detail::require_usable_process();
  return detail::driver().device_count;
}

GPUFERRY_DETAIL_ENTRY void detail::require_device(int id) {
  if (const int count = device_count(); id < 0 || id >= count) {
    throw_invalid_argument(
        "gpuferry: device %d does not exist: this process sees %d GPU%s, numbered from 0", id,
        count, count == 1 ? "" : "s");
  }
}

GPUFERRY_DETAIL_ENTRY device::device(int id) : id_{id} {
  detail::require_device(id);
  detail::process().contexts.note_named(id);
}

}  // namespace gpuferry
