target_sources(dashi_core PRIVATE hierarchy.cpp resampling.cpp subcycling.cpp transfer.cpp)
