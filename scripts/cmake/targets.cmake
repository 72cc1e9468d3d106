# Settings that the project's targets share. All but C++20 are private, so users inherit none.

function(pendula_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  # Fused multiply-adds are written out where they are wanted, so results do not depend on the compiler.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -ffp-contract=off
                         -fno-math-errno $<$<BOOL:${PENDULA_WERROR}>:-Werror>)
endfunction()

# Replaces the list of sources by one file that includes them all. Most of the compiler's time goes into the
# templates that they share, so this halves the build. They must not give one name to two things of their own.
function(pendula_unite list name)
  if(PENDULA_UNITY)
    set_source_files_properties(${${list}} PROPERTIES HEADER_FILE_ONLY ON)
    list(JOIN ${list} "\"\n#include \"" lines)
    set(unit ${CMAKE_CURRENT_BINARY_DIR}/units/${name}.cpp)
    file(CONFIGURE OUTPUT ${unit} CONTENT "#include \"@lines@\"\n" @ONLY)
    set_property(SOURCE ${unit} PROPERTY COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
    set(${list} ${unit} PARENT_SCOPE)
  endif()
endfunction()

# Compiles the target's sources that match the patterns as one unit, with the release build's optimisation `level`.
# CMake's own unity groups cannot have a level each. A source stays in the first unit that matches it.
function(pendula_compile_together target name level)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  list(FILTER sources EXCLUDE REGEX "\\.simd\\.cpp$")
  get_property(taken TARGET ${target} PROPERTY PENDULA_UNITED)
  list(REMOVE_ITEM sources ${taken})
  set_property(TARGET ${target} APPEND PROPERTY PENDULA_UNITED ${sources})
  pendula_unite(sources ${name})
  target_sources(${target} PRIVATE ${sources})
  # GCC 12 wrongly finds overlapping copies in sums of strings.
  set_property(SOURCE ${sources} APPEND PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:${level}>
               $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
endfunction()

# Compiles each source once per instruction set and adds the objects to `target`; see lufac/simd/isa.hpp.
function(pendula_add_simd_sources target)
  set(instruction_sets baseline)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    list(APPEND instruction_sets avx2 avx512)
  endif()
  set(avx2_flags -mavx2 -mfma)
  set(avx512_flags ${avx2_flags} -mavx512f -mavx512dq -mavx512vl -mavx512bw)
  set(sources ${ARGN})
  pendula_unite(sources simd)
  foreach(isa IN LISTS instruction_sets)
    add_library(${target}_${isa} OBJECT ${sources})
    pendula_configure(${target}_${isa})
    target_compile_definitions(${target}_${isa} PRIVATE LUFAC_ISA=${isa} LUFAC_ISA_${isa})
    # Optimised even in debug builds: an inline function shared with ordinary code must not be emitted
    # here, where it would use instructions that the machine may lack.
    target_compile_options(${target}_${isa} PRIVATE ${${isa}_flags} $<$<NOT:$<CONFIG:Sanitize>>:-O3>)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${target}_${isa}>)
    if(PENDULA_TESTS AND NOT isa STREQUAL "baseline")
      add_test(NAME ${target}.${isa}_code_is_private
               COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DISA=${isa} "-DOBJECTS=$<TARGET_OBJECTS:${target}_${isa}>"
                       -P ${PROJECT_SOURCE_DIR}/tests/lufac/isa_symbols.cmake)
    endif()
  endforeach()
endfunction()

# A library of every source below the current folder. Those named *.simd.cpp are built per instruction set.
function(pendula_add_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  file(GLOB_RECURSE simd_sources CONFIGURE_DEPENDS *.simd.cpp)
  list(FILTER sources EXCLUDE REGEX "\\.simd\\.cpp$|/odes/(sparse|wide)/[^/]*$")
  add_library(${name} STATIC ${sources})
  add_library(pendula::${name} ALIAS ${name})
  pendula_configure(${name})
  target_include_directories(${name} PUBLIC $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  if(simd_sources)
    pendula_add_simd_sources(${name} ${simd_sources})
  endif()
endfunction()
