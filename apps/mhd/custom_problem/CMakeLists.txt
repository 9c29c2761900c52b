# A project of its own: cmake -S . -B build -Ddashi_ROOT=<where Dashi is installed>
cmake_minimum_required(VERSION 3.22)
project(custom_problem LANGUAGES C CXX)
find_package(dashi REQUIRED)
add_executable(piston piston.cpp)
target_link_libraries(piston PRIVATE dashi::physics)
