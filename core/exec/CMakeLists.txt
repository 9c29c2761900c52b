target_sources(dashi_core PRIVATE field.cpp policy.cpp tuning.cpp)
