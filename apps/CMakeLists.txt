add_subdirectory(mhd)
add_subdirectory(bssn)
add_subdirectory(tutorials)
add_subdirectory(python)
