dashi_add_test(collectives SOURCES collectives.cpp RANKS 2 5)
