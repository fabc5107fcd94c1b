// The translation unit in which clang-tidy reads the whole library, and the analyzer explores it.
#include <gpuferry/gpuferry.hpp>
#include <gpuferry/ipc.hpp>

#if __has_include(<mpi.h>)
#include <gpuferry/mpi.hpp>
#endif
#if __has_include(<dlpack/dlpack.h>)
#include <gpuferry/dlpack.hpp>
#endif
