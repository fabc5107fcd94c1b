add_library(gpuferry_report_objects OBJECT
  arguments.cpp checked_calls.cpp json.cpp main.cpp meter.cpp self_test.cpp survey.cpp svg.cpp
  test_bed.cpp text.cpp warnings.cpp)
set_target_properties(gpuferry_report_objects PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_definitions(gpuferry_report_objects
  PRIVATE GPUFERRY_REPORT_VERSION="${PROJECT_VERSION}")
target_include_directories(gpuferry_report_objects PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(gpuferry_report_objects PUBLIC gpuferry_engine PRIVATE gpuferry_warnings)

gpuferry_link_programs(gpuferry-report gpuferry_report_objects)

if(GPUFERRY_INSTALL)
  # Optional, so that the headers can be installed with nothing built.
  install(TARGETS gpuferry-report OPTIONAL COMPONENT report)
endif()

if(GPUFERRY_BUILD_TESTS)
  add_subdirectory(tests)
endif()
