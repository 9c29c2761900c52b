dashi_add_test(run SOURCES run_test.cpp placement_test.cpp RANKS 3)

add_test(NAME run.abort COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2 ${MPIEXEC_PREFLAGS} $<TARGET_FILE:test-run>
                                --gtest_also_run_disabled_tests --gtest_filter=*Aborts*)
set_tests_properties(run.abort PROPERTIES TIMEOUT 60 PROCESSORS 2 PASS_REGULAR_EXPRESSION "toy: error: rank 1: the toy broke")
