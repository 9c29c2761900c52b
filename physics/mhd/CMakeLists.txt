target_sources(dashi_physics PRIVATE application.cpp diagnostics.cpp make_kernels.cpp problems/classic.cpp
                                     problems/magnetosphere.cpp solver.cpp variables.cpp)
