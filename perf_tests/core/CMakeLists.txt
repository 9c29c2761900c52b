target_sources(dashi-perf PRIVATE limits.cpp loops.cpp messages.cpp reductions.cpp)

# Thrust's OpenMP system is the yardstick for segmented sums.
find_package(Thrust CONFIG QUIET)
if(Thrust_FOUND AND dashi_backend_upper STREQUAL "OPENMP")
  thrust_create_target(dashi_thrust HOST CPP DEVICE OMP)
  target_sources(dashi-perf PRIVATE thrust.cpp)
  target_link_libraries(dashi-perf PRIVATE dashi_thrust)
  target_compile_definitions(dashi-perf PRIVATE DASHI_HAS_THRUST)
endif()
