target_sources(dashi_core PRIVATE box_copy.cpp decomposition.cpp grid.cpp halo.cpp halo_plan.cpp health.cpp profile.cpp)
