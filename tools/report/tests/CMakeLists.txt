# No simulated link is slow, so the warnings about rates are tested on made-up findings.
add_executable(gpuferry_report_tests slow_links.cpp ../warnings.cpp)
set_target_properties(gpuferry_report_tests PROPERTIES UNITY_BUILD ON)
target_compile_options(gpuferry_report_tests PRIVATE -O0)
target_link_libraries(gpuferry_report_tests PRIVATE gpuferry_test_main gpuferry_sim)
add_test(NAME report.slow_links COMMAND gpuferry_report_tests)
set_tests_properties(report.slow_links PROPERTIES LABELS report)

find_package(Python3 3.10 COMPONENTS Interpreter)
if(NOT Python3_FOUND)
  gpuferry_add_test_if(report.program NEEDS Python3_FOUND)
  return()
endif()

set(check Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/check_program.py)
foreach(case cube8 broken_p2p single no_gpu arguments)
  add_test(NAME report.${case}
    COMMAND ${check} $<TARGET_FILE:gpuferry-report_sim> Simulated -k test_${case})
  set_tests_properties(report.${case} PROPERTIES LABELS report)
  gpuferry_simulate(report.${case})
endforeach()

add_test(NAME report.gpu COMMAND ${check} $<TARGET_FILE:gpuferry-report> Real)
set_tests_properties(report.gpu PROPERTIES
  LABELS "report;gpu" RESOURCE_LOCK gpu SKIP_REGULAR_EXPRESSION "skipped=1")
