// Host code that reaches for a device span's elements. The compiler must refuse both functions.
#include <gpuferry/span.hpp>

void subscript(gpuferry::device_span<int> values) { values[0] = 1; }

void loop(gpuferry::device_span<int> values) {
  for (int& value : values) value = 1;
}
