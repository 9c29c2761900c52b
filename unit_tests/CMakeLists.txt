find_package(GTest CONFIG REQUIRED)

add_library(dashi_test_main STATIC support/main.cpp)
target_link_libraries(dashi_test_main PUBLIC dashi::core GTest::gtest GTest::gmock)
target_include_directories(dashi_test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
dashi_enable_warnings(dashi_test_main)

# dashi_add_test(NAME SOURCES ... [LIBRARIES ...] [RANKS ...]) builds test-NAME, and runs it alone and on each rank count.
function(dashi_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;RANKS")
  dashi_add_program(test-${name} SOURCES ${arg_SOURCES} LIBRARIES dashi_test_main ${arg_LIBRARIES})
  add_test(NAME ${name} COMMAND test-${name})
  # Tests run side by side, on more ranks than there are cores, so none may wait by spinning.
  set(properties TIMEOUT 600 ENVIRONMENT_MODIFICATION
                 "OMP_WAIT_POLICY=set:passive\;OMPI_MCA_mpi_yield_when_idle=set:1")
  set_tests_properties(${name} PROPERTIES ${properties})
  foreach(ranks IN LISTS arg_RANKS)
    add_test(NAME ${name}.${ranks}_ranks
             COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS} $<TARGET_FILE:test-${name}>)
    set_tests_properties(${name}.${ranks}_ranks PROPERTIES ${properties} PROCESSORS ${ranks})
  endforeach()
endfunction()

add_subdirectory(core)
add_subdirectory(physics)
add_subdirectory(python)
add_subdirectory(programs)
add_subdirectory(repository)
