find_package(GTest REQUIRED)
include(GoogleTest)

# The tests take longer to build than to run, above all with sanitizers.
set(test_optimisation $<IF:$<CONFIG:Sanitize>,-O0,-O1>)

# One executable of every *_test.cpp below the folder `name`.
function(pendula_add_tests name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*_test.cpp)
  add_executable(${name}_tests ${sources})
  pendula_configure(${name}_tests)
  target_compile_definitions(${name}_tests PRIVATE PENDULA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_compile_options(${name}_tests PRIVATE ${test_optimisation})
  target_link_libraries(${name}_tests PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
  target_precompile_headers(${name}_tests PRIVATE <gmock/gmock.h> <lufac/lufac.hpp> <random>)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST)
endfunction()

# The libraries' tests run again on each narrower instruction set.
function(pendula_add_library_tests name)
  pendula_add_tests(${name} pendula::${name} ${ARGN})
  target_sources(${name}_tests PRIVATE support/allocations.cpp)
  foreach(isa baseline avx2)
    add_test(NAME ${name}.on_${isa} COMMAND ${name}_tests --gtest_brief=1 --gtest_filter=-AnyUnits.*:*/AnyInput.Run*:*/*noise*:*/*logistic*)
    set_tests_properties(${name}.on_${isa} PROPERTIES ENVIRONMENT PENDULA_ISA=${isa})
  endforeach()
endfunction()

pendula_add_library_tests(lufac)
# But these compare large matrices with the textbook loops.
set_source_files_properties(lufac/kernels_test.cpp lufac/hard_cases_test.cpp PROPERTIES
                            COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
pendula_add_library_tests(odes)
pendula_compile_together(odes_tests odes -O1 odes/*_test.cpp)
if(TARGET pendula_sparse)
  pendula_add_tests(sparse pendula::sparse)
  set_target_properties(sparse_tests PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
endif()
foreach(threads 1 3)
  add_test(NAME lufac.on_${threads}_threads COMMAND lufac_tests --gtest_brief=1 --gtest_filter=LargeKernels.*)
  set_tests_properties(lufac.on_${threads}_threads PROPERTIES ENVIRONMENT OMP_NUM_THREADS=${threads})
endforeach()

if(PENDULA_PROGRAM)
  pendula_add_tests(homework pendula_homework)
  target_sources(homework_tests PRIVATE support/program.cpp)
  pendula_compile_together(homework_tests homework -Og homework/*_test.cpp support/program.cpp)
  target_compile_definitions(homework_tests PRIVATE PENDULA_PROGRAM_PATH="$<TARGET_FILE:pendula>")
  add_dependencies(homework_tests pendula)
endif()

# Programs and command lines that every release must keep working.
file(GLOB clients CONFIGURE_DEPENDS compat/*.cpp)
foreach(source IN LISTS clients)
  cmake_path(GET source STEM name)
  set(library odes)
  if(name STREQUAL "sparse")
    set(library sparse)
  elseif(name STREQUAL "simulate")
    set(library wide)
  endif()
  if(NOT TARGET pendula::${library})
    continue()
  endif()
  add_executable(compat_${name} ${source})
  pendula_configure(compat_${name})
  target_compile_options(compat_${name} PRIVATE ${test_optimisation})
  target_link_libraries(compat_${name} PRIVATE pendula::${library})
  add_test(NAME compat.${name} COMMAND compat_${name})
endforeach()

# The examples of the README and the manual.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
add_custom_command(OUTPUT doc_examples.cpp DEPENDS docs/extract_examples.awk ${pages} VERBATIM
                   COMMAND awk -v output=doc_examples.cpp -f ${CMAKE_CURRENT_SOURCE_DIR}/docs/extract_examples.awk ${pages})
add_executable(doc_examples doc_examples.cpp)
target_compile_options(doc_examples PRIVATE -O0)
target_link_libraries(doc_examples PRIVATE pendula::odes $<TARGET_NAME_IF_EXISTS:pendula_sparse>
                      $<TARGET_NAME_IF_EXISTS:pendula_wide>)
add_test(NAME docs.library_examples COMMAND doc_examples)

if(PENDULA_PROGRAM)
  add_test(NAME compat.commands COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/compat/run_commands $<TARGET_FILE:pendula>)
  add_test(NAME docs.command_examples COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/docs/run_commands $<TARGET_FILE:pendula> ${pages})
endif()

add_subdirectory(bindings)

# Built on request by scripts/fuzz. Each compiles the sources that it tests itself, as libFuzzer needs them instrumented.
function(pendula_add_fuzzer name)
  add_executable(${name}_fuzz EXCLUDE_FROM_ALL fuzz/${name}_fuzz.cpp)
  pendula_configure(${name}_fuzz)
  if(CMAKE_BUILD_TYPE STREQUAL "Sanitize")  # elsewhere clang-tidy would check each file twice
    list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/")
    file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
    target_sources(${name}_fuzz PRIVATE ${sources})
  endif()
  target_compile_options(${name}_fuzz PRIVATE -fsanitize=fuzzer)
  target_link_options(${name}_fuzz PRIVATE -fsanitize=fuzzer)
endfunction()

if(PENDULA_PROGRAM AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  find_package(Boost CONFIG REQUIRED COMPONENTS iostreams)
  find_package(fmt REQUIRED)
  find_package(ICU REQUIRED COMPONENTS uc)
  # All of the library's unit "reading", or the linker would bring in that unit as well.
  pendula_add_fuzzer(model odes/equations/text/*.cpp odes/equations/algebra/*.cpp odes/equations/system/*.cpp
                     odes/equations/compiled_model.cpp odes/equations/series/recurrences.cpp
                     odes/equations/evaluation/program.cpp)
  target_link_libraries(model_fuzz PRIVATE pendula::odes)
  pendula_add_fuzzer(reader homework/io/reading/*.cpp)
  target_link_libraries(reader_fuzz PRIVATE pendula::odes fmt::fmt Boost::iostreams ICU::uc)
endif()
