dashi_add_program(dashi-mhd SOURCES main.cpp LIBRARIES dashi_mhd)

# Built here too, so that every check sees it.
if(DASHI_BUILD_TESTS)
  dashi_add_program(piston SOURCES custom_problem/piston.cpp LIBRARIES dashi::physics)
endif()
