# Uses the package of exporter/, and never names gpuferry.
cmake_minimum_required(VERSION 3.22)
project(importer LANGUAGES C CXX)
find_package(exporter REQUIRED)

# The simulator comes first, and so answers in the runtime's place.
link_libraries(${SIMULATOR})
add_link_options(LINKER:--no-as-needed LINKER:-rpath-link,${SIMULATED_NVML})

add_executable(round_trip ../consumer/main.cpp)
target_link_libraries(round_trip PRIVATE exporter::round_trip)

file(CONFIGURE OUTPUT no_main.c CONTENT "int main(void);")
add_executable(from_c ${PROJECT_BINARY_DIR}/no_main.c)
target_link_libraries(from_c PRIVATE exporter::from_c)
