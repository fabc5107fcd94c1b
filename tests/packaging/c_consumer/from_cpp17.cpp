// Runs with a GPU or without: either way a failure must come back as a status and a sentence.
#include <gpuferry/gpuferry.h>

#include <cstring>

static_assert(__cplusplus == 201703L);

int main() {
  const gpuferry_options options = GPUFERRY_INIT(gpuferry_options);
  const char source = 1;
  const gpuferry_status status = gpuferry_copy(nullptr, &source, 1, nullptr, &options);
  const bool failed = status == GPUFERRY_ERROR_INVALID_ARGUMENT || status == GPUFERRY_ERROR_CUDA;
  return failed && std::strstr(gpuferry_last_error(), "gpuferry: ") != nullptr &&
                 gpuferry_version() >= 300
             ? 0
             : 1;
}
