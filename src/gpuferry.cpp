// The library, compiled once. Build this file with your program, and define GPUFERRY_COMPILED for
// the files that include gpuferry; the CMake target gpuferry::compiled does both.
#ifndef GPUFERRY_COMPILED
#define GPUFERRY_COMPILED
#endif
#define GPUFERRY_DETAIL_DEFINITIONS

#include <gpuferry/detail/impl.hpp>
#include <gpuferry/detail/ipc/ipc_calls.hpp>
