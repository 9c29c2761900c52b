target_sources(dashi-perf PRIVATE scaling.cpp)
