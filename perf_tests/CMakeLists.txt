find_package(benchmark CONFIG REQUIRED)

dashi_add_program(dashi-perf SOURCES support/main.cpp LIBRARIES dashi::physics benchmark::benchmark)
target_include_directories(dashi-perf PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})

foreach(part core mhd bssn io)
  add_subdirectory(${part})
endforeach()
