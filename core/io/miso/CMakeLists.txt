target_sources(dashi_core PRIVATE folder.cpp miso.cpp)
