target_sources(dashi_core PRIVATE bricks.cpp field.cpp policy.cpp scratch.cpp tiles.cpp tuning.cpp)
