pendula_add_library(lufac)

# The kernels choose their own vectors. Left to itself, the compiler would also vectorise their short loops,
# which makes them slower and doubles the time to build.
foreach(target lufac lufac_baseline lufac_avx2 lufac_avx512)
  if(TARGET ${target})
    target_compile_options(${target} PRIVATE -fno-tree-vectorize $<$<CXX_COMPILER_ID:GNU>:-fno-version-loops-for-strides>)
    target_compile_definitions(${target} PRIVATE $<$<CONFIG:Sanitize>:LUFAC_NO_UNROLL>)
  endif()
endforeach()

# Like the per-instruction-set sources, these are optimised whatever the build type.
set_source_files_properties(kernels/dense.cpp kernels/small.cpp PROPERTIES
  COMPILE_OPTIONS $<$<NOT:$<CONFIG:Sanitize>>:-O3>)

option(PENDULA_OPENMP "Use threads for large matrices, if the compiler has OpenMP" ON)
if(PENDULA_OPENMP)
  find_package(OpenMP QUIET COMPONENTS CXX)
endif()
if(PENDULA_OPENMP AND OpenMP_CXX_FOUND)
  separate_arguments(openmp_flags NATIVE_COMMAND "${OpenMP_CXX_FLAGS}")
  set_source_files_properties(kernels/threads.cpp PROPERTIES
    COMPILE_OPTIONS "${openmp_flags}" INCLUDE_DIRECTORIES "${OpenMP_CXX_INCLUDE_DIRS}")
  # The run-time library itself and not the imported target, which every user of the package would have to find.
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    target_link_libraries(lufac PRIVATE ${OpenMP_CXX_LIB_NAMES})
  else()
    target_link_libraries(lufac PRIVATE ${OpenMP_CXX_LIBRARIES})
  endif()
endif()
