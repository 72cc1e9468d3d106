# Draws the manual's figure from the last run of `scripts/bench stiff`. Run it from the project's root.
set terminal pngcairo size 1300,880 font 'DejaVu Sans,11'
set output 'docs/images/stiff-work-precision.png'
set datafile separator comma
set multiplot layout 2,3 title 'Work against precision, for rtol from 1e-2 to 1e-13: lower is faster'
set logscale y
set format y '10^{%T}'
set xrange [1:16]
set xlabel 'correct digits'
set ylabel 'time (s)'
set grid lc rgb '#cccccc'
set key below
array problems = ['robertson', 'hires', 'vdpol', 'amplifier', 'pendulum', 'chain']
array titles = ['Robertson', 'HIRES', 'van der Pol', 'transistor amplifier', 'pendulum, index 3', 'chain of 100, banded']
array solvers = ['Pendula', 'RADAU5', 'CVODE']
array colours = ['#0072B2', '#D55E00', '#009E73']
do for [p = 1:6] {
  set title titles[p]
  plot for [s = 1:(p <= 3 ? 3 : 2)] 'build/bench/work_precision.csv' skip 1 \
    using 4:(strcol(1) eq problems[p] && strcol(2) eq solvers[s] ? $5 : NaN) \
    with points pt 3 + 2 * s ps 0.9 lc rgb colours[s] title solvers[s]
}
unset multiplot
