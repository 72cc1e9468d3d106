find_package(benchmark REQUIRED)

add_library(bench_harness STATIC harness.cpp)
pendula_configure(bench_harness)
target_compile_definitions(bench_harness PRIVATE HEYOKA_PEER="${CMAKE_CURRENT_SOURCE_DIR}/heyoka_peer.py")
target_link_libraries(bench_harness PUBLIC benchmark::benchmark)

# A suite that is a script, run with the Python package of this build.
function(pendula_add_python_bench name script)
  if(NOT PENDULA_PYTHON)
    return()
  endif()
  find_package(Python REQUIRED COMPONENTS Interpreter)
  file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/bench_${name} CONTENT
"#!/bin/sh
PYTHONPATH='${PROJECT_BINARY_DIR}/bindings/python' exec '${Python_EXECUTABLE}' '${CMAKE_CURRENT_SOURCE_DIR}/${script}'
" FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  add_custom_target(bench_${name})
  add_dependencies(bench_${name} pendula_python)
endfunction()

# Each subfolder builds one executable, bench_FOLDER, which `scripts/bench FOLDER` runs.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
