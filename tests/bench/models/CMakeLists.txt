add_executable(bench_models models_bench.cpp)
pendula_configure(bench_models)
target_compile_definitions(bench_models PRIVATE PENDULA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(bench_models PRIVATE bench_harness pendula_homework)
