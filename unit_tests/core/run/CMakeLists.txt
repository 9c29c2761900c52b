dashi_add_test(run SOURCES run_test.cpp RANKS 3)
