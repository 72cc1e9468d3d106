find_package(GTest REQUIRED)
include(GoogleTest)

# One executable of every *_test.cpp below the folder `name`.
function(pendula_add_tests name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*_test.cpp)
  add_executable(${name}_tests ${sources})
  pendula_configure(${name}_tests)
  target_compile_definitions(${name}_tests PRIVATE PENDULA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_compile_options(${name}_tests PRIVATE -O1)  # the tests take longer to build than to run
  target_link_libraries(${name}_tests PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST)
endfunction()

# The libraries' tests run again on each narrower instruction set.
function(pendula_add_library_tests name)
  pendula_add_tests(${name} pendula::${name} ${ARGN})
  foreach(isa baseline avx2)
    add_test(NAME ${name}.on_${isa} COMMAND ${name}_tests --gtest_brief=1)
    set_tests_properties(${name}.on_${isa} PROPERTIES ENVIRONMENT PENDULA_ISA=${isa})
  endforeach()
endfunction()

pendula_add_library_tests(lufac)
pendula_add_library_tests(odes)
target_sources(odes_tests PRIVATE support/allocations.cpp)

if(PENDULA_PROGRAM)
  pendula_add_tests(homework pendula_homework)
  target_sources(homework_tests PRIVATE support/program.cpp)
  target_compile_definitions(homework_tests PRIVATE PENDULA_PROGRAM_PATH="$<TARGET_FILE:pendula>")
  add_dependencies(homework_tests pendula)
endif()

# Built on request by scripts/fuzz. It compiles the readers itself, as libFuzzer needs them instrumented.
if(PENDULA_PROGRAM AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  find_package(Boost REQUIRED COMPONENTS iostreams)
  find_package(fmt REQUIRED)
  file(GLOB readers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/homework/matrix_files/*.cpp)
  list(FILTER readers EXCLUDE REGEX "/write\\.cpp$")
  add_executable(reader_fuzz EXCLUDE_FROM_ALL fuzz/reader_fuzz.cpp)
  pendula_configure(reader_fuzz)
  if(CMAKE_BUILD_TYPE STREQUAL "Sanitize")  # elsewhere clang-tidy would check each reader twice
    target_sources(reader_fuzz PRIVATE ${readers})
  endif()
  target_compile_options(reader_fuzz PRIVATE -fsanitize=fuzzer)
  target_link_options(reader_fuzz PRIVATE -fsanitize=fuzzer)
  target_link_libraries(reader_fuzz PRIVATE fmt::fmt Boost::iostreams)
endif()
