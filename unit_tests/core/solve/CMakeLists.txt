dashi_add_test(elliptic SOURCES elliptic_test.cpp RANKS 3)
