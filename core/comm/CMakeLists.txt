target_sources(dashi_core PRIVATE communicator.cpp messages.cpp session.cpp)
