target_sources(dashi_core PRIVATE ../grid/profile.cpp)
