find_package(benchmark CONFIG REQUIRED)

# Now, for tools that read the sources without building; and at every build, because a commit does not configure again.
set(commit_source ${CMAKE_CURRENT_BINARY_DIR}/commit.cpp)
set(record_commit ${CMAKE_COMMAND} -Dcheckout=${PROJECT_SOURCE_DIR} -Doutput=${commit_source}
                  -P ${CMAKE_CURRENT_SOURCE_DIR}/support/record_commit.cmake)
execute_process(COMMAND ${record_commit} COMMAND_ERROR_IS_FATAL ANY)
add_custom_target(dashi_perf_commit COMMAND ${record_commit} BYPRODUCTS ${commit_source} VERBATIM)
set_source_files_properties(${commit_source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

dashi_add_program(dashi-perf
  SOURCES support/context.cpp support/job.cpp support/main.cpp support/options.cpp support/simulation.cpp
          support/suite.cpp support/summary.cpp support/timing.cpp ${commit_source}
  LIBRARIES dashi::physics benchmark::benchmark CLI11::CLI11)
add_dependencies(dashi-perf dashi_perf_commit)
target_include_directories(dashi-perf PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})

foreach(part scaling mhd bssn io core)
  add_subdirectory(${part})
endforeach()
