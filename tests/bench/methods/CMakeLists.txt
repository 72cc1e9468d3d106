add_executable(bench_methods methods_bench.cpp)
pendula_configure(bench_methods)
target_link_libraries(bench_methods PRIVATE bench_harness pendula::odes)
