// The baseline only includes the header, and calls nothing.
#include <thrust/device_vector.h>
