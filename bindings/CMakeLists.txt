# Copies the scripts that match the patterns into the build tree, beside the compiled part that they call.
function(pendula_copy_scripts)
  file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${ARGN})
  foreach(script IN LISTS scripts)
    configure_file(${script} ${script} COPYONLY)
  endforeach()
endfunction()

if(PENDULA_PYTHON)
  add_subdirectory(python)
endif()
if(PENDULA_OCTAVE)
  add_subdirectory(octave)
endif()
