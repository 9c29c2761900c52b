target_sources(dashi_core PRIVATE collectives.cpp communicator.cpp messages.cpp session.cpp waiting.cpp)
