add_executable(bench_sweep sweep_bench.cpp)
pendula_configure(bench_sweep)
target_link_libraries(bench_sweep PRIVATE bench_harness pendula::odes)
