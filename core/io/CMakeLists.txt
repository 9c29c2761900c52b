target_sources(dashi_core PRIVATE
  collectively.cpp config.cpp config_reader.cpp file.cpp formula.cpp formula_field.cpp hdf5_file.cpp schema.cpp
  series.cpp snapshot.cpp snapshot_header.cpp spelling.cpp step_table.cpp)
target_link_libraries(dashi_core PRIVATE hdf5::hdf5 muparser::muparser yaml-cpp::yaml-cpp)
add_subdirectory(miso)
