// The translation unit in which the static analyzer explores the library's headers.
#include <gpuferry/gpuferry.hpp>
