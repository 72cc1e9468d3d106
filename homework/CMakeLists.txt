find_package(Boost CONFIG REQUIRED COMPONENTS iostreams filesystem)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(LibArchive REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
if(NOT TARGET pendula_wide)
  message(FATAL_ERROR "The program needs MPFR (libmpfr-dev), and PENDULA_WIDE on")
endif()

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
  PUBLIC pendula::wide fmt::fmt nlohmann_json::nlohmann_json Boost::iostreams Threads::Threads
  PRIVATE Boost::filesystem CLI11::CLI11 ICU::uc LibArchive::LibArchive
          $<TARGET_NAME_IF_EXISTS:pendula_sparse>)

# Files that the program carries: templates, and the source that the report lists. See io/output/html.hpp.
file(GLOB_RECURSE built_in_files CONFIGURE_DEPENDS *.css *.html *.m *.py)
list(APPEND built_in_files ${PROJECT_SOURCE_DIR}/lufac/textbook.hpp)
list(APPEND built_in_files ${PROJECT_SOURCE_DIR}/odes/methods/rk4.hpp ${PROJECT_SOURCE_DIR}/odes/models/double_pendulum.hpp)
file(GLOB examples CONFIGURE_DEPENDS tools/run/examples/*.ode tools/run/examples/*.csv)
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

# The largest first. Only those at -O2 spend a run's time in their own code.
pendula_compile_together(pendula_homework models -O1 assignment/models/*.cpp tools/run/text_model.cpp)
pendula_compile_together(pendula_homework parser -Og commands/options/*.cpp io/processes/*.cpp)
pendula_compile_together(pendula_homework studies -O1 assignment/studies/*.cpp tools/run/*.cpp)
pendula_compile_together(pendula_homework commands -Og commands/*.cpp assignment/*.cpp)
pendula_compile_together(pendula_homework grade -Og tools/grade/*.cpp)
pendula_compile_together(pendula_homework verify -Og tools/verify/*.cpp)
pendula_compile_together(pendula_homework sweep -O1 tools/sweep/*.cpp)
pendula_compile_together(pendula_homework fit -Og tools/fit/*.cpp)
pendula_compile_together(pendula_homework reading -O2 io/reading/*.cpp)
pendula_compile_together(pendula_homework output -O1 io/output/*.cpp)
target_precompile_headers(pendula_homework PRIVATE <filesystem> <fmt/format.h> <lufac/lufac.hpp> <odes/odes.hpp>)

add_executable(pendula main.cpp)
pendula_configure(pendula)
target_compile_options(pendula PRIVATE $<$<CONFIG:Release>:-Og>)
target_link_libraries(pendula PRIVATE pendula_homework)
set_target_properties(pendula PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
