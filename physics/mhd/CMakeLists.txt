target_sources(dashi_physics PRIVATE variables.cpp)
