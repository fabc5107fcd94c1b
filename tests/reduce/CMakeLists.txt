# The arithmetic of all_reduce, which needs no MPI and depends on no machine.
gpuferry_add_test_suite(gpuferry_reduce SOURCES arithmetic.cpp MACHINES nvlink2 SEEDS 1)
# Its loops are compiled in the user's files, so they are tested as the optimiser leaves them.
target_compile_options(gpuferry_reduce_objects PRIVATE $<$<CONFIG:Release>:-O2>)
