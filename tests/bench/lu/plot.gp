# Draws the output of `scripts/bench lu --sweep`. Usage: gnuplot -c tests/bench/lu/plot.gp DATA PICTURE.png
stats ARG1 index "GFLOP/s" every ::1 nooutput
set terminal pngcairo size 900, 560 font "DejaVu Sans, 11"
set output ARG2
set title "LU factorization of a random n × n matrix: double, one thread"
set xlabel "n"
set ylabel "GFLOP/s  (2n³/3 over the time)"
set logscale x 2
set xrange [4:2048]
set yrange [0:*]
set xtics 2
set grid linecolor "#dddddd" linetype 1
set key at graph 0.03, 0.85 left top Left reverse autotitle columnheader

array colours = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00"]
array markers = [7, 5, 9, 13, 11]
plot ARG1 index "GFLOP/s" using 1:"peak of the core" with lines dashtype 2 linewidth 2 linecolor "#555555" title "peak of the core", \
     for [k = 1:STATS_columns - 2] ARG1 index "GFLOP/s" using 1:k + 1 with linespoints linewidth (k == 1 ? 3 : 1.5) \
         pointtype markers[k] pointsize 0.7 linecolor rgb colours[k]
