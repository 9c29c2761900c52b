dashi_add_test(reduce SOURCES reduce.cpp)
dashi_add_test(segments SOURCES segments.cpp RANKS 4)
