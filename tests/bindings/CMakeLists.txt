set(tests ${PROJECT_SOURCE_DIR}/tests)

if(PENDULA_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  set(python ${CMAKE_COMMAND} -E env PYTHONPATH=${PROJECT_BINARY_DIR}/bindings/python ${Python_EXECUTABLE} -B)
  add_test(NAME bindings.python COMMAND ${python} -m pytest -q -rs -p no:cacheprovider ${tests}/bindings/python)
  add_test(NAME compat.python COMMAND ${python} ${tests}/compat/python_client.py)
  add_test(NAME compat.python_1_2 COMMAND ${python} ${tests}/compat/python_release_1_2.py)
  add_test(NAME docs.python_examples
           COMMAND bash ${tests}/docs/run_blocks python ${PROJECT_SOURCE_DIR}/docs/python.md py ${python})
endif()

if(PENDULA_OCTAVE)
  find_program(OCTAVE octave-cli REQUIRED)
  set(octave ${OCTAVE} --norc --no-history --quiet --path ${PROJECT_BINARY_DIR}/bindings/octave)
  add_test(NAME bindings.octave COMMAND ${octave} ${tests}/bindings/octave/run_all.m)
  add_test(NAME compat.octave COMMAND ${octave} ${tests}/compat/octave_client.m)
  add_test(NAME compat.octave_1_2 COMMAND ${octave} ${tests}/compat/octave_release_1_2.m)
  add_test(NAME docs.octave_examples
           COMMAND bash ${tests}/docs/run_blocks matlab ${PROJECT_SOURCE_DIR}/docs/octave.md m ${octave}
                   --path ${tests}/data/submissions/textbook)
endif()

if(PENDULA_PROGRAM AND PENDULA_PYTHON AND PENDULA_OCTAVE)
  add_test(NAME bindings.one_answer COMMAND ${python} ${tests}/bindings/one_answer.py $<TARGET_FILE:pendula> ${octave})
endif()
