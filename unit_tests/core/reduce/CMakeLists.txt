dashi_add_test(reduce SOURCES reduce.cpp)
