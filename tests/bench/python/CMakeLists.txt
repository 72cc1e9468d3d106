if(PENDULA_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/bench_python CONTENT
"#!/bin/sh
PYTHONPATH='${PROJECT_BINARY_DIR}/bindings/python' exec '${Python_EXECUTABLE}' '${CMAKE_CURRENT_SOURCE_DIR}/stiff.py'
" FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  add_custom_target(bench_python)
  add_dependencies(bench_python pendula_python)
endif()
