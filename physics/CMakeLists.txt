dashi_add_library(physics)
target_link_libraries(dashi_physics PUBLIC dashi::core)
add_subdirectory(mhd)
add_subdirectory(bssn)
