# Checks of the source tree itself; they need nothing built.
add_test(NAME repository COMMAND ${DASHI_PYTHON} -m pytest ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(repository PROPERTIES TIMEOUT 300 ENVIRONMENT CMAKE_COMMAND=${CMAKE_COMMAND})
