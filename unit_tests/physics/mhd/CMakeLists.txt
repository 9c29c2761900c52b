dashi_add_test(mhd SOURCES point_functions_test.cpp LIBRARIES dashi::physics)
