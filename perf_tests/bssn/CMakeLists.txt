target_sources(dashi-perf PRIVATE bssn_perf.cpp)
