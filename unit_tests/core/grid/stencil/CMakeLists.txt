dashi_add_test(stencil SOURCES stencil_test.cpp)
