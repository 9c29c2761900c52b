dashi_add_test(loops SOURCES loops.cpp bricks.cpp)
