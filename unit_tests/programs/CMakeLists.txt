# Each test_*.py here runs the built programs as a user would; harness.py and conftest.py hold what they share.
set(launcher ${MPIEXEC_EXECUTABLE} ${MPIEXEC_PREFLAGS} ${MPIEXEC_NUMPROC_FLAG})
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/program_tests.ini @ONLY CONTENT "[build]
backend = @dashi_backend_lower@
precision = @DASHI_PRECISION@
launcher = @launcher@
")

file(GLOB program_tests CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS program_tests)
  cmake_path(GET file STEM name)
  string(REGEX REPLACE "^test_" "programs." name ${name})
  add_test(NAME ${name} COMMAND ${DASHI_PYTHON} -m pytest ${file})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 PROCESSORS 2
                       ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${PROJECT_BINARY_DIR}/bin)
endforeach()
