dashi_add_library(core)
target_compile_features(dashi_core PUBLIC cxx_std_20)
target_link_libraries(dashi_core PUBLIC Kokkos::kokkos MPI::MPI_CXX fmt::fmt)
configure_file(exec/build_options.hpp.in ${PROJECT_BINARY_DIR}/include/dashi/build_options.hpp)

# A compiler may fuse a*b+c differently in each inlined copy of a formula, and a cell's bits would then depend on which
# copy reached it. Kernels write fma where it pays. PUBLIC, because users' kernels instantiate the same headers.
target_compile_options(dashi_core PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off -fno-math-errno>)
if(dashi_backend_upper STREQUAL "CUDA")
  target_compile_options(dashi_core PUBLIC $<$<COMPILE_LANGUAGE:CXX>:--fmad=false>)
endif()

foreach(part exec comm grid refine solve io run)
  add_subdirectory(${part})
endforeach()
