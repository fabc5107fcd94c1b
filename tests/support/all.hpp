#pragma once

// Everything that a test of the library uses.

#include <gpuferry/gpuferry.hpp>

#include "support/catch.hpp"
#include "support/checks.hpp"
#include "support/cuda.hpp"
#include "support/gate.hpp"
#include "support/graph.hpp"
#include "support/machine.hpp"
#include "support/memory.hpp"
#include "support/process.hpp"
#include "support/threads.hpp"
#include "support/transfer.hpp"
