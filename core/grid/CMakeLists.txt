target_sources(dashi_core PRIVATE box_copy.cpp box_exchange.cpp decomposition.cpp grid.cpp halo.cpp halo_plan.cpp health.cpp)
target_sources(dashi_core PRIVATE interpolation.cpp profile.cpp)
