target_sources(dashi_core PRIVATE algebra.cpp composite.cpp elliptic.cpp mesh.cpp multigrid.cpp transfer.cpp)
target_link_libraries(dashi_core PRIVATE Kokkos::kokkoskernels)
