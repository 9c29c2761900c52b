# A user's project; check.sh builds it against an installed Dashi.
cmake_minimum_required(VERSION 3.22)
project(advection LANGUAGES CXX)
find_package(dashi 0.1 REQUIRED)
add_executable(advection ../../apps/tutorials/advection.cpp)
target_link_libraries(advection PRIVATE dashi::core)
