dashi_add_test(config SOURCES config_test.cpp)
