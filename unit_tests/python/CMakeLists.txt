add_test(NAME python COMMAND ${DASHI_PYTHON} -m pytest ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(python PROPERTIES TIMEOUT 600)
