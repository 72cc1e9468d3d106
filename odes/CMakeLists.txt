pendula_add_library(odes)
target_link_libraries(odes PUBLIC pendula::lufac)
# Reading a model needs no more optimisation, which would only lengthen the build. GCC 12 wrongly finds
# overlapping copies in sums of strings.
file(GLOB reading CONFIGURE_DEPENDS equations/*.cpp equations/algebra/*.cpp equations/system/*.cpp equations/text/*.cpp
     equations/series/recurrences.cpp)
list(FILTER reading EXCLUDE REGEX "/equations\\.cpp$")
set_property(SOURCE ${reading} PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O1> $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
