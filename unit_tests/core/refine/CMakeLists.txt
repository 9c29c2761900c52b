dashi_add_test(refine SOURCES refine_test.cpp RANKS 3 4)
