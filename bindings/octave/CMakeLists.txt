find_program(OCTAVE_CONFIG octave-config REQUIRED)
execute_process(COMMAND ${OCTAVE_CONFIG} --print OCTINCLUDEDIR OUTPUT_VARIABLE octave_headers
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

# Octave itself supplies the MEX functions when it loads the module.
add_library(pendula_octave MODULE gateway.cpp)
pendula_configure(pendula_octave)
target_include_directories(pendula_octave SYSTEM PRIVATE ${octave_headers})
target_link_libraries(pendula_octave PRIVATE pendula::odes $<TARGET_NAME_IF_EXISTS:pendula_sparse>)
target_compile_options(pendula_octave PRIVATE $<$<CONFIG:Release>:-O1>)
set_target_properties(pendula_octave PROPERTIES OUTPUT_NAME gateway PREFIX "" SUFFIX .mex
                      LIBRARY_OUTPUT_DIRECTORY +pendula/+internal)
pendula_copy_scripts(+pendula/*.m +pendula/+internal/*.m)

if(PENDULA_INSTALL)
  install(DIRECTORY +pendula DESTINATION ${CMAKE_INSTALL_DATADIR}/pendula/octave)
  install(TARGETS pendula_octave DESTINATION ${CMAKE_INSTALL_DATADIR}/pendula/octave/+pendula/+internal)
endif()
