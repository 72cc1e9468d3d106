# RADAU5 comes from R's deSolve, which is under the GPL, so it is linked into this executable alone.
find_path(DESOLVE_FOLDER deSolve.so PATHS /usr/lib/R/site-library/deSolve/libs
          /usr/local/lib/R/site-library/deSolve/libs REQUIRED)
find_library(CVODE_LIBRARY sundials_cvode REQUIRED)

add_executable(bench_stiff stiff_bench.cpp peers.cpp)
pendula_configure(bench_stiff)
target_compile_definitions(bench_stiff PRIVATE PENDULA_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           WORK_PRECISION_FILE="${PROJECT_BINARY_DIR}/work_precision.csv")
target_link_directories(bench_stiff PRIVATE ${DESOLVE_FOLDER})
target_link_libraries(bench_stiff PRIVATE bench_harness pendula::odes -l:deSolve.so ${CVODE_LIBRARY})
