pendula_add_library(odes)
target_link_libraries(odes PUBLIC pendula::lufac)
# Reading a model needs no more optimisation, which would only lengthen the build.
pendula_compile_together(odes reading -O1 equations/algebra/*.cpp equations/system/*.cpp equations/text/*.cpp
                         equations/compiled_model.cpp equations/diagnosis.cpp equations/series/recurrences.cpp equations/evaluation/program.cpp)
pendula_compile_together(odes methods -O3 methods/*.cpp detail/*.cpp integrator.cpp)
pendula_compile_together(odes evaluation -O3 equations/equations.cpp equations/evaluation/lane_evaluator.cpp
                         equations/series/limb_sums.cpp)
pendula_compile_together(odes bounds -O2 equations/bounds/*.cpp)
pendula_compile_together(odes assembler -O1 equations/collocation/machine_code.cpp sweep/lane_code.cpp)
pendula_compile_together(odes collocation -O3 equations/collocation/*.cpp)
pendula_compile_together(odes simulation -O2 simulation/*.cpp sweep/*.cpp)
pendula_compile_together(odes analysis -O1 analysis/*.cpp)

# The library itself and not the imported target, which every user of the package would have to find.
find_package(Threads REQUIRED)
target_link_libraries(odes PRIVATE ${CMAKE_THREAD_LIBS_INIT})

option(PENDULA_XBYAK "Turn models into machine code on x86-64, if Xbyak is there" ON)
find_path(XBYAK_INCLUDE_DIR xbyak/xbyak.h)
if(PENDULA_XBYAK AND XBYAK_INCLUDE_DIR AND UNIX AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64)$")
  target_include_directories(odes SYSTEM PRIVATE ${XBYAK_INCLUDE_DIR})
  set_property(SOURCE equations/collocation/machine_code.cpp sweep/lane_code.cpp ${CMAKE_CURRENT_BINARY_DIR}/units/assembler.cpp
               APPEND PROPERTY COMPILE_DEFINITIONS PENDULA_HAS_XBYAK)
endif()

option(PENDULA_SPARSE "Build pendula::sparse, if SuiteSparse is there" ON)
if(PENDULA_SPARSE)
  add_subdirectory(sparse)
endif()
option(PENDULA_WIDE "Build pendula::wide, if MPFR is there" ON)
if(PENDULA_WIDE)
  add_subdirectory(wide)
endif()
