# A stranger's project. It gets Pendula from the git repository PENDULA_URL if that is set, else as installed.
cmake_minimum_required(VERSION 3.21)
project(client CXX)

if(PENDULA_URL)
  include(FetchContent)
  FetchContent_Declare(pendula GIT_REPOSITORY ${PENDULA_URL} GIT_TAG main)
  FetchContent_MakeAvailable(pendula)
else()
  find_package(pendula 1.0 REQUIRED)
endif()

add_executable(client client.cpp)
target_link_libraries(client PRIVATE pendula::lufac pendula::odes)
