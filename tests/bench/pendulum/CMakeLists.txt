add_executable(bench_pendulum pendulum_bench.cpp odeint_peer.cpp)
pendula_configure(bench_pendulum)
target_link_libraries(bench_pendulum PRIVATE bench_harness pendula_homework)
# The peer gets every advantage that a compiler can give.
set_property(SOURCE odeint_peer.cpp PROPERTY COMPILE_OPTIONS -march=native -ffp-contract=fast)
