# Configures only if CMake finds a Kokkos with the wanted back end.
cmake_minimum_required(VERSION 3.22)
project(probe LANGUAGES CXX)
include(../../DashiKokkos.cmake)
