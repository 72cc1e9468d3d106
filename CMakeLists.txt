cmake_minimum_required(VERSION 3.21)
project(pendula VERSION 1.0.0 LANGUAGES CXX
        DESCRIPTION "LU factorization, ODE and DAE solvers, and the double pendulum")

# A project that fetches this one gets the two libraries alone, which need no other package.
option(PENDULA_PROGRAM "Build the pendula program" ${PROJECT_IS_TOP_LEVEL})
option(PENDULA_INSTALL "Offer installation and packaging" ${PROJECT_IS_TOP_LEVEL})
option(PENDULA_TESTS "Build the tests" OFF)
option(PENDULA_BENCHMARKS "Build the benchmarks" OFF)
option(PENDULA_UNITY "Compile related sources as one unit: quicker from nothing, slower after an edit" ON)
option(PENDULA_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
include(scripts/cmake/targets.cmake)

if(PENDULA_TESTS)
  enable_testing()  # before the libraries, which add tests of their own build
endif()
add_subdirectory(lufac)
add_subdirectory(odes)
if(PENDULA_PROGRAM)
  add_subdirectory(homework)
endif()
if(PENDULA_INSTALL)
  include(scripts/cmake/install.cmake)
endif()
if(PENDULA_TESTS)
  add_subdirectory(tests)
endif()
if(PENDULA_BENCHMARKS)
  add_subdirectory(tests/bench)
endif()
