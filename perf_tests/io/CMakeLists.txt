target_sources(dashi-perf PRIVATE snapshot.cpp)
