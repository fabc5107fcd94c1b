# Conan's test package, which the test of the conda package builds too.
cmake_minimum_required(VERSION 3.22)
project(test_package LANGUAGES C CXX)
find_package(gpuferry REQUIRED COMPONENTS c)

set(CMAKE_CUDA_RUNTIME_LIBRARY Shared) # A preloaded simulator can answer in its place.

add_executable(round_trip ../consumer/main.cpp ../consumer/round_trip.cpp)
target_link_libraries(round_trip PRIVATE gpuferry::gpuferry)

add_executable(from_cpp17 ../c_consumer/from_cpp17.cpp)
target_link_libraries(from_cpp17 PRIVATE gpuferry::c)

add_executable(from_c ../../../examples/from_c.c)
target_link_libraries(from_c PRIVATE gpuferry::c)
