foreach(name vector_addition reductions advection primes moments row_means kmeans)
  dashi_add_program(tutorial-${name} SOURCES ${name}.cpp LIBRARIES dashi::core)
endforeach()
target_link_libraries(tutorial-kmeans PRIVATE Kokkos::kokkoskernels)
