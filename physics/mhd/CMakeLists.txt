# Objects of their own, so that dashi-mhd need not wait for BSSN to compile.
add_library(dashi_mhd OBJECT application.cpp diagnostics.cpp make_kernels.cpp problems/classic.cpp
                             problems/magnetosphere.cpp solver.cpp variables.cpp)
# The slowest file to compile runs beside the others.
set_source_files_properties(make_kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(dashi_mhd PUBLIC dashi::core)
set_target_properties(dashi_mhd PROPERTIES POSITION_INDEPENDENT_CODE ON)
dashi_enable_warnings(dashi_mhd)
target_sources(dashi_physics PRIVATE $<TARGET_OBJECTS:dashi_mhd>)
