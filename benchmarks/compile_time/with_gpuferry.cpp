#include <gpuferry/gpuferry.hpp>
#include <vector>

void upload(gpuferry::device_buffer<float>& dst, const std::vector<float>& src,
            gpuferry::stream& stream) {
  gpuferry::copy(dst, src, stream);
}
