find_package(Boost REQUIRED COMPONENTS iostreams filesystem)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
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
  PRIVATE Boost::filesystem CLI11::CLI11)

# Higher precision: MPFR, and for 113 bits the compiler's own type where it has one.
find_library(MPFR_LIBRARY mpfr REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)
target_link_libraries(pendula_homework PRIVATE ${MPFR_LIBRARY} ${GMP_LIBRARY})
include(CheckCXXSourceCompiles)
set(CMAKE_REQUIRED_LIBRARIES quadmath)
check_cxx_source_compiles("#include <quadmath.h>\nint main() { return signbitq(0); }" PENDULA_QUADMATH)
if(PENDULA_QUADMATH AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  target_link_libraries(pendula_homework PRIVATE quadmath)
  set_property(SOURCE double_pendulum/precision/quad.cpp PROPERTY COMPILE_DEFINITIONS PENDULA_QUADMATH)
  set_property(SOURCE double_pendulum/precision/quad.cpp PROPERTY COMPILE_OPTIONS -std=gnu++20)
endif()
# More optimisation would only lengthen the build: these spend their time in library calls, or none at all.
file(GLOB precisions double_pendulum/precision/*.cpp)
set_property(SOURCE ${precisions} APPEND PROPERTY COMPILE_OPTIONS -O1)
set_property(SOURCE cli/command_line.cpp PROPERTY COMPILE_OPTIONS $<IF:$<CONFIG:Sanitize>,-O0,-O1>)
set_property(SOURCE ${precisions} cli/command_line.cpp PROPERTY SKIP_PRECOMPILE_HEADERS ON)
target_precompile_headers(pendula_homework PRIVATE <filesystem> <fmt/format.h> <lufac/lufac.hpp> <odes/odes.hpp>)

add_executable(pendula main.cpp)
pendula_configure(pendula)
target_link_libraries(pendula PRIVATE pendula_homework)
set_target_properties(pendula PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
