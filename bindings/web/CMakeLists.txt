# The page's WebAssembly module; scripts/web builds it. It is a project of its own so that it can take only the
# sources that it needs, in a few large units, as Emscripten is slow to start.
cmake_minimum_required(VERSION 3.21)
project(pendula_web LANGUAGES CXX)

cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)
include(${root}/scripts/cmake/targets.cmake)
set(PENDULA_UNITY ON)

add_executable(core)
pendula_configure(core)
set_target_properties(core PROPERTIES POSITION_INDEPENDENT_CODE OFF SUFFIX .mjs)
target_include_directories(core PRIVATE ${root})
target_compile_definitions(core PRIVATE FMT_HEADER_ONLY LUFAC_NO_UNROLL)
target_compile_options(core PRIVATE -msimd128 -fwasm-exceptions)

# Two libraries of headers come from the host, whose other headers must stay out of sight.
foreach(header fmt/format.h nlohmann/json.hpp)
  cmake_path(GET header PARENT_PATH name)
  find_path(${name}_INCLUDE_DIR ${header} PATHS /usr/include /usr/local/include /opt/homebrew/include
            NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  file(COPY ${${name}_INCLUDE_DIR}/${name} DESTINATION include FOLLOW_SYMLINK_CHAIN)
endforeach()
target_include_directories(core SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/include)

# The patterns are named from the project's root. A source stays in the first unit that matches it.
function(add_unit name level)
  list(TRANSFORM ARGN PREPEND ${root}/)
  pendula_compile_together(core ${name} ${level} ${ARGN})
endfunction()

# The page has versions of its own of these; see core/host.cpp.
file(GLOB replaced ${root}/homework/io/reading/bytes.cpp ${root}/homework/io/reading/inputs.cpp
     ${root}/homework/io/reading/unicode.cpp)
set_property(TARGET core PROPERTY PENDULA_UNITED ${replaced})

# Of a template's copies the linker keeps the first, so the best optimised units come first.
add_unit(methods -O2 odes/methods/*.cpp odes/detail/*.cpp odes/integrator.cpp odes/status.cpp)
add_unit(evaluation -O2 odes/equations/equations.cpp odes/equations/bounds/*.cpp odes/equations/collocation/*.cpp
         odes/equations/evaluation/lane_evaluator.cpp odes/equations/series/limb_sums.cpp)
add_unit(simulation -Os odes/simulation/*.cpp homework/tools/run/sampling.cpp homework/tools/run/figures/follower.cpp)
add_unit(lufac -Os lufac/*.cpp)
add_unit(reading -Oz odes/equations/*.cpp)
add_unit(analysis -Oz odes/analysis/*.cpp homework/tools/fit/portrait.cpp)
add_unit(binding -Oz bindings/web/core/*.cpp homework/assignment/elimination.cpp homework/assignment/solution.cpp
         homework/io/output/matrix_text.cpp homework/io/output/printout.cpp homework/io/reading/*.cpp
         homework/tools/fit/lab_table.cpp)
file(GLOB_RECURSE simd CONFIGURE_DEPENDS ${root}/lufac/*.simd.cpp ${root}/odes/equations/*.simd.cpp
     ${root}/odes/detail/*.simd.cpp)
pendula_unite(simd simd)
target_sources(core PRIVATE ${simd})
set_property(SOURCE ${simd} PROPERTY COMPILE_OPTIONS -O2)

# conda-forge's wasm-opt is too old for its emcc, which calls it above -O1. With assertions emcc takes the C library
# that comes with it, and need not spend a minute on building another.
target_link_options(core PRIVATE -O1 -sASSERTIONS -fwasm-exceptions --no-entry -sENVIRONMENT=worker -sFILESYSTEM=0
                    -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=8MB -sEXPORTED_FUNCTIONS=_answer,_free
                    -sEXPORTED_RUNTIME_METHODS=HEAPF64,UTF8ToString,stringToNewUTF8)
