find_package(Eigen3 REQUIRED NO_MODULE)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_library(OPENBLAS_LIBRARY openblas REQUIRED)
set(PENDULA_PEER_ARCH native CACHE STRING "The -march of Eigen and the plain loop in the LU benchmark")

# The peers get every advantage that the compiler can give. Our side is built as a user would build it.
add_library(bench_lu_peers STATIC eigen.cpp lapack.cpp plain_loop.cpp peak.cpp)
target_compile_features(bench_lu_peers PRIVATE cxx_std_20)
target_include_directories(bench_lu_peers PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(bench_lu_peers PRIVATE -O3 -march=${PENDULA_PEER_ARCH} -ffp-contract=fast)
target_compile_definitions(bench_lu_peers PRIVATE NDEBUG)
target_link_libraries(bench_lu_peers PRIVATE Eigen3::Eigen OpenMP::OpenMP_CXX ${OPENBLAS_LIBRARY} ${CMAKE_DL_LIBS})

add_executable(bench_lu main.cpp ours.cpp races.cpp)
pendula_configure(bench_lu)
target_link_libraries(bench_lu PRIVATE pendula::lufac bench_harness bench_lu_peers OpenMP::OpenMP_CXX)
