# The installed package. Its own files are found relative to each other, so the prefix may be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(dashi_libraries dashi_core dashi_physics)
set(dashi_programs dashi-mhd dashi-bssn)
if(DASHI_BUILD_BENCHMARKS)
  list(APPEND dashi_programs dashi-perf)
endif()
set(dashi_package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/dashi)

file(RELATIVE_PATH dashi_bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(${dashi_libraries} ${dashi_programs} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
set_property(TARGET ${dashi_libraries} APPEND PROPERTY INSTALL_RPATH $ORIGIN)
set_property(TARGET ${dashi_programs} APPEND PROPERTY INSTALL_RPATH $ORIGIN/${dashi_bin_to_lib})

install(TARGETS ${dashi_libraries} EXPORT dashiTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS ${dashi_programs})
# The config reader's header is private: it names yaml-cpp.
install(DIRECTORY core physics DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/dashi
        FILES_MATCHING PATTERN *.hpp PATTERN config_reader.hpp EXCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/include/dashi/build_options.hpp DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/dashi)
# Running an example leaves its results, with a resolved.yaml, in data/ beside it.
install(DIRECTORY apps/mhd apps/bssn apps/tutorials DESTINATION ${CMAKE_INSTALL_DATADIR}/dashi
        FILES_MATCHING PATTERN *.yaml PATTERN data EXCLUDE)
install(DIRECTORY apps/slurm DESTINATION ${CMAKE_INSTALL_DATADIR}/dashi)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})

install(EXPORT dashiTargets NAMESPACE dashi:: DESTINATION ${dashi_package_dir})
configure_package_config_file(cmake/dashiConfig.cmake.in dashiConfig.cmake INSTALL_DESTINATION ${dashi_package_dir})
write_basic_package_version_file(dashiConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/dashiConfig.cmake ${PROJECT_BINARY_DIR}/dashiConfigVersion.cmake
        DESTINATION ${dashi_package_dir})
