if(PENDULA_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/bench_fit CONTENT
"#!/bin/sh
PYTHONPATH='${PROJECT_BINARY_DIR}/bindings/python' exec '${Python_EXECUTABLE}' '${CMAKE_CURRENT_SOURCE_DIR}/fit.py'
" FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  add_custom_target(bench_fit)
  add_dependencies(bench_fit pendula_python)
endif()
