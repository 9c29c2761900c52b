target_sources(dashi-perf PRIVATE loops.cpp reductions.cpp)

# Thrust's OpenMP system is the yardstick for segmented sums.
find_package(Thrust CONFIG QUIET)
if(Thrust_FOUND AND dashi_backend_upper STREQUAL "OPENMP")
  thrust_create_target(dashi_thrust HOST CPP DEVICE OMP)
  target_sources(dashi-perf PRIVATE thrust.cpp)
  target_link_libraries(dashi-perf PRIVATE dashi_thrust)
endif()
