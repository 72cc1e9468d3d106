find_package(benchmark REQUIRED)

add_library(bench_harness STATIC harness.cpp)
pendula_configure(bench_harness)
target_compile_definitions(bench_harness PRIVATE HEYOKA_PEER="${CMAKE_CURRENT_SOURCE_DIR}/heyoka_peer.py")
target_link_libraries(bench_harness PUBLIC benchmark::benchmark)

# Each subfolder builds one executable, bench_FOLDER, which `scripts/bench FOLDER` runs.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
