target_sources(dashi_physics PRIVATE application.cpp bowen_york.cpp derived.cpp level.cpp punctures.cpp radiative.cpp solver.cpp stage.cpp variables.cpp)
target_sources(dashi_physics PRIVATE harmonics.cpp monitor.cpp norms.cpp sphere.cpp)
