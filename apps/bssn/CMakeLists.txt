dashi_add_program(dashi-bssn SOURCES main.cpp LIBRARIES dashi::physics)
