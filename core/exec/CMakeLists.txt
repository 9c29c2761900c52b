target_sources(dashi_core PRIVATE field.cpp policy.cpp scratch.cpp tiles.cpp tuning.cpp)
