dashi_add_test(collectives SOURCES collectives.cpp RANKS 2 5)

# These end the whole job, so each has its own. It must write the message and fail.
function(dashi_add_fatal_test name message)
  add_test(NAME collectives.${name}
           COMMAND sh -c "\"$@\" 2>&1; echo status $?" sh ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2 ${MPIEXEC_PREFLAGS}
                   $<TARGET_FILE:test-collectives> --gtest_also_run_disabled_tests --gtest_filter=*.DISABLED_${name})
  set_tests_properties(collectives.${name} PROPERTIES TIMEOUT 60 PROCESSORS 2 PASS_REGULAR_EXPRESSION "${message}.*status [1-9]")
endfunction()
dashi_add_fatal_test(OneRankEndsEarly "'the end of the program', but rank 1 called barrier 'extra'")
dashi_add_fatal_test(DroppedFuturesDisagree "rank 0 called all-reduce 'mass'.*rank 1 called all-reduce 'energy'")
