#pragma once

// Entry points are the functions that public headers only declare. By default each public header
// includes their definitions, which are inline. With GPUFERRY_COMPILED only gpuferry.cpp does.
#ifdef GPUFERRY_COMPILED
#define GPUFERRY_DETAIL_ENTRY
#else
#define GPUFERRY_DETAIL_ENTRY inline
#endif
