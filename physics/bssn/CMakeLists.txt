target_sources(dashi_physics PRIVATE application.cpp derived.cpp level.cpp radiative.cpp solver.cpp stage.cpp variables.cpp)
target_sources(dashi_physics PRIVATE harmonics.cpp sphere.cpp)
