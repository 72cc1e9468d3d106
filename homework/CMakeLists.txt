find_package(Boost CONFIG REQUIRED COMPONENTS iostreams filesystem)
find_package(CLI11 REQUIRED)
find_package(FastFloat REQUIRED)
find_package(fmt REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(LibArchive REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

# Everything but main(), so that tests can link it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(pendula_homework STATIC ${sources})
pendula_configure(pendula_homework)
# GCC 12 wrongly finds uninitialised strings in nested designated initialisers.
target_compile_options(pendula_homework PRIVATE $<$<CONFIG:Release>:-O2>
                       $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
target_compile_definitions(pendula_homework PRIVATE PENDULA_VERSION="${PROJECT_VERSION}")
target_link_libraries(pendula_homework
  PUBLIC pendula::odes fmt::fmt nlohmann_json::nlohmann_json Boost::iostreams Threads::Threads
  PRIVATE Boost::filesystem CLI11::CLI11 FastFloat::fast_float ICU::uc LibArchive::LibArchive)

# Files that the program carries: templates, and the source that the report lists. See output/html.hpp.
file(GLOB_RECURSE built_in_files CONFIGURE_DEPENDS *.css *.html *.m *.py)
list(APPEND built_in_files ${PROJECT_SOURCE_DIR}/lufac/textbook.hpp)
list(APPEND built_in_files ${PROJECT_SOURCE_DIR}/odes/methods/rk4.hpp ${PROJECT_SOURCE_DIR}/odes/models/double_pendulum.hpp)
file(GLOB examples CONFIGURE_DEPENDS models/examples/*.ode)
list(APPEND built_in_files ${examples})
set(entries "")
foreach(path IN LISTS built_in_files)
  file(READ ${path} text)
  file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${path})
  string(APPEND entries "{\"${name}\", R\"built_in(${text})built_in\"},\n")
endforeach()
file(CONFIGURE OUTPUT built_in_files.inc CONTENT "@entries@" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${built_in_files})
find_path(MUSTACHE_INCLUDE_DIR kainjow/mustache.hpp REQUIRED)
target_include_directories(pendula_homework SYSTEM PRIVATE ${MUSTACHE_INCLUDE_DIR} ${CMAKE_CURRENT_BINARY_DIR})

# Higher precision.
find_path(MPFR_INCLUDE_DIR mpfr.h REQUIRED)
target_include_directories(pendula_homework SYSTEM PUBLIC ${MPFR_INCLUDE_DIR})
find_library(MPFR_LIBRARY mpfr REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)
target_link_libraries(pendula_homework PUBLIC ${MPFR_LIBRARY} ${GMP_LIBRARY})
# More optimisation would only lengthen the build: these spend their time in library calls, or none at all.
set_property(SOURCE simulation/precision/run_wide.cpp models/examples.cpp PROPERTY COMPILE_OPTIONS -O1)
file(GLOB grader grading/*.cpp)
list(FILTER grader EXCLUDE REGEX "/random_matrices\\.cpp$")
set_property(SOURCE ${grader} commands/grade.cpp processes/confinement.cpp PROPERTY COMPILE_OPTIONS -Og)
set(plumbing cli/command_line.cpp output/html.cpp processes/process.cpp)
set_property(SOURCE ${plumbing} PROPERTY COMPILE_OPTIONS -O0)
set_property(SOURCE ${plumbing} PROPERTY SKIP_PRECOMPILE_HEADERS ON)
target_precompile_headers(pendula_homework PRIVATE <filesystem> <fmt/format.h> <lufac/lufac.hpp> <odes/odes.hpp>)

# These only choose and label.
set_property(SOURCE commands/run.cpp models/text_model.cpp studies/equations.cpp PROPERTY COMPILE_OPTIONS -O1)

add_executable(pendula main.cpp)
pendula_configure(pendula)
target_link_libraries(pendula PRIVATE pendula_homework)
set_target_properties(pendula PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
