find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)

pybind11_add_module(pendula_python MODULE NO_EXTRAS module.cpp extended_runs.cpp)
pendula_configure(pendula_python)
target_link_libraries(pendula_python PRIVATE pendula::odes $<TARGET_NAME_IF_EXISTS:pendula_sparse>
                      $<TARGET_NAME_IF_EXISTS:pendula_wide>)
target_compile_definitions(pendula_python PRIVATE PENDULA_VERSION="${PROJECT_VERSION}")
# The libraries hold the arithmetic in double, so more optimisation here would only lengthen the build.
target_compile_options(pendula_python PRIVATE $<$<CONFIG:Release>:-O1>)
set_target_properties(pendula_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY pendula)

if(SKBUILD)
  install(TARGETS pendula_python DESTINATION pendula)
else()
  pendula_copy_scripts(pendula/*.py pendula/*.pyi pendula/py.typed)
endif()
