find_program(OCTAVE_CONFIG octave-config REQUIRED)
foreach(folder OCTINCLUDEDIR OCTLIBDIR)
  execute_process(COMMAND ${OCTAVE_CONFIG} --print ${folder} OUTPUT_VARIABLE ${folder}
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()

# Octave itself supplies the MEX functions when it loads the module.
add_library(pendula_octave MODULE gateway.cpp)
pendula_configure(pendula_octave)
target_include_directories(pendula_octave SYSTEM PRIVATE ${OCTINCLUDEDIR})
target_link_libraries(pendula_octave PRIVATE pendula::odes $<TARGET_NAME_IF_EXISTS:pendula_sparse>)
target_compile_options(pendula_octave PRIVATE $<$<CONFIG:Release>:-O1>)
set_target_properties(pendula_octave PROPERTIES OUTPUT_NAME gateway PREFIX "" SUFFIX .mex
                      LIBRARY_OUTPUT_DIRECTORY +pendula/+internal)

# From Octave 10 they are in liboctmex, and a module must state that library's major version, as mkoctfile's do.
find_library(octmex octmex PATHS ${OCTLIBDIR} NO_DEFAULT_PATH NO_CACHE)
if(octmex)
  file(REAL_PATH ${octmex} octmex_file)
  if(NOT octmex_file MATCHES "liboctmex(\\.so)?\\.([0-9]+)[^/]*$")
    message(FATAL_ERROR "The name of ${octmex_file} does not tell its version")
  endif()
  target_compile_definitions(pendula_octave PRIVATE PENDULA_MEX_SOVERSION=${CMAKE_MATCH_2})
  target_link_libraries(pendula_octave PRIVATE ${octmex})
endif()

pendula_copy_scripts(+pendula/*.m +pendula/+internal/*.m)

if(PENDULA_INSTALL)
  install(DIRECTORY +pendula DESTINATION ${CMAKE_INSTALL_DATADIR}/pendula/octave)
  install(TARGETS pendula_octave DESTINATION ${CMAKE_INSTALL_DATADIR}/pendula/octave/+pendula/+internal)
endif()
