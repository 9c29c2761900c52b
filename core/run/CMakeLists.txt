target_sources(dashi_core PRIVATE
  command_line.cpp common_keys.cpp console.cpp failure.cpp initial_state.cpp level_keys.cpp memory.cpp output.cpp program.cpp
  results_folder.cpp setup.cpp solver_tables.cpp stop_signals.cpp time_loop.cpp timing.cpp binding.cpp placement.cpp)
target_link_libraries(dashi_core PRIVATE $<BUILD_INTERFACE:CLI11::CLI11>)

string(REGEX MATCH "^[^,\n]*" dashi_mpi_library "${MPI_CXX_LIBRARY_VERSION_STRING}")
configure_file(library_versions.hpp.in ${PROJECT_BINARY_DIR}/include/dashi/library_versions.hpp)
