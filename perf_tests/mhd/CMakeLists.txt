target_sources(dashi-perf PRIVATE mhd_benchmarks.cpp)
