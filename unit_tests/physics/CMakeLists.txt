add_subdirectory(mhd)
add_subdirectory(bssn)
