# The arithmetic of all_reduce, which needs no MPI and depends on no machine.
gpuferry_add_test_suite(gpuferry_reduce SOURCES arithmetic.cpp MACHINES nvlink2 SEEDS 1)
