# The warnings about rates are tested on made-up findings.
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

# The self-test on every kind of machine. With a broken link trusted, it must fail.
function(add_self_test name machine expected)
  add_test(NAME report.self_test.${name} COMMAND gpuferry-report_sim --self-test --size 2M)
  set_tests_properties(report.self_test.${name} PROPERTIES
    LABELS report PASS_REGULAR_EXPRESSION "${expected}" ENVIRONMENT "${ARGN}")
  gpuferry_simulate(report.self_test.${name} ${machine} 1)
endfunction()
foreach(machine nvlink2 no_p2p single slow_peer6 a100_bridged4 gh200)
  add_self_test(${machine} ${machine} "\nAll passed")
endforeach()
add_self_test(cube8 cube8 "copy, relay +[1-9].*\nAll passed")
add_self_test(broken_p2p broken_p2p "WARNING.*GPUs 0 and 1.*\nAll passed")
add_self_test(trusted broken_p2p "FAILED 0->1: the data arrived wrong.*[0-9] FAILED" GPUFERRY_P2P=trust)

add_test(NAME report.self_test.gpu
  COMMAND sh -c "\"$0\" --size 4K >/dev/null 2>&1; test $? = 3 && exit 77; exec \"$0\" --self-test" $<TARGET_FILE:gpuferry-report>)
set_tests_properties(report.self_test.gpu PROPERTIES LABELS "report;gpu" RESOURCE_LOCK gpu SKIP_RETURN_CODE 77)

add_test(NAME report.gpu COMMAND ${check} $<TARGET_FILE:gpuferry-report> Real)
set_tests_properties(report.gpu PROPERTIES
  LABELS "report;gpu" RESOURCE_LOCK gpu SKIP_REGULAR_EXPRESSION "skipped=1")
