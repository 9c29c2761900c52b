dashi_add_test(grid SOURCES decomposition_test.cpp fields_test.cpp halo_test.cpp interpolation_test.cpp RANKS 3 4)
