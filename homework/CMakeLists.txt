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
target_compile_definitions(pendula_homework PRIVATE PENDULA_VERSION="${PROJECT_VERSION}")
target_link_libraries(pendula_homework
  PUBLIC pendula::odes fmt::fmt nlohmann_json::nlohmann_json Boost::iostreams Threads::Threads
  PRIVATE Boost::filesystem CLI11::CLI11)

add_executable(pendula main.cpp)
pendula_configure(pendula)
target_link_libraries(pendula PRIVATE pendula_homework)
set_target_properties(pendula PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS pendula)
