target_sources(dashi_physics PRIVATE application.cpp bowen_york.cpp derived.cpp level.cpp punctures.cpp radiative.cpp solver.cpp stage.cpp variables.cpp)
target_sources(dashi_physics PRIVATE harmonics.cpp monitor.cpp norms.cpp sphere.cpp)
# The slowest files to compile run beside the others.
set_source_files_properties(derived.cpp stage.cpp TARGET_DIRECTORY dashi_physics PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
