dashi_add_test(bssn SOURCES bssn_test.cpp sphere_test.cpp LIBRARIES dashi::physics yaml-cpp::yaml-cpp)
target_compile_definitions(test-bssn PRIVATE DASHI_REFERENCE_POINTS="${PROJECT_SOURCE_DIR}/../shared/bssn/rhs_points.yaml")
