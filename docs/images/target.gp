# Written by gapsim, which rewrites it each time it draws this figure.
# To restyle: edit a copy, and run gnuplot on it in this folder.
set encoding utf8
set terminal pngcairo size 2000,782 noenhanced background 'white' font 'DejaVu Sans,9' fontscale 2 linewidth 2 pointscale 2
small = ',7.5'
if (!exists('piped')) { set output './target.png' }
load './target.dat'

array series[6] = [0x004C84, 0x56B4E9, 0x009E73, 0xCC79A7, 0xB8A800, 0x444444]
colour(i) = series[int(i) % 6 + 1]
gap_colour = 0xD55E00
ink = 0x222222
faint = 0xDDDDDD

# A colour mixed with white; strength 1 is the colour itself.
channel(rgb, shift, strength) = int(255 - (255 - ((rgb >> shift) & 255)) * strength) << shift
tint(rgb, strength) = channel(rgb, 16, strength) + channel(rgb, 8, strength) + channel(rgb, 0, strength)

set border 3 linecolor rgb ink
set tics out nomirror scale 0.5 textcolor rgb ink
set style fill solid noborder
unset key

width = 1000.0
height = 391.0
down(pixels) = 1 - pixels / height
set label 'Five cameras that reboot, on a pinged link' at screen 84 / width, screen down(20) font 'DejaVu Sans Bold'
set label 'Target: blind_fraction below 60 s a year. Mean of 20 to 2,560 runs of 7d, with 95% intervals. A triangle is the bound of a setting' at screen 84 / width, screen down(42)
set label 'that saw none.' at screen 84 / width, screen down(59)
set logscale x
set xrange [1e-8:1e-3]
set xtics ("1e-08\n316 ms a year" 1.000000e-08, "1e-07\n3.16 s a year" 1.000000e-07, "1e-06\n31.6 s a year" 1.000000e-06, "1e-05\n5.26 min a year" 1.000000e-05, "0.0001\n52.6 min a year" 1.000000e-04, "0.001\n86.4 s a day" 1.000000e-03) font small
set label 'parameters.watchers, hold, timer.period,timeout' at graph -0.015, first -1.2 right textcolor rgb ink
set label '' at graph 1.02, first -1.2 textcolor rgb ink
set label 'battery life' at screen 1 - 12 / width, first -1.2 right textcolor rgb ink
set label '1, 10min, 20s, 80s' at graph -0.015, first 0 right textcolor rgb ink
set label 'missed' at graph 1.02, first 0 textcolor rgb gap_colour
set label '72 days' at screen 1 - 12 / width, first 0 right textcolor rgb ink
set label '1, 10min, 30s, 2min' at graph -0.015, first 1 right textcolor rgb ink
set label 'missed' at graph 1.02, first 1 textcolor rgb gap_colour
set label '72.6 days' at screen 1 - 12 / width, first 1 right textcolor rgb ink
set label '1, 1h, 20s, 80s' at graph -0.015, first 2 right textcolor rgb ink
set label 'missed' at graph 1.02, first 2 textcolor rgb gap_colour
set label '71 days' at screen 1 - 12 / width, first 2 right textcolor rgb ink
set label '1, 1h, 30s, 2min' at graph -0.015, first 3 right textcolor rgb ink
set label 'missed' at graph 1.02, first 3 textcolor rgb gap_colour
set label '71.5 days' at screen 1 - 12 / width, first 3 right textcolor rgb ink
set label '2, 10min, 20s, 80s' at graph -0.015, first 4 right textcolor rgb ink
set label 'met' at graph 1.02, first 4 textcolor rgb colour(2)
set label '37.3 days' at screen 1 - 12 / width, first 4 right textcolor rgb ink
set label '2, 10min, 30s, 2min' at graph -0.015, first 5 right textcolor rgb ink
set label 'met' at graph 1.02, first 5 textcolor rgb colour(2)
set label '37.5 days' at screen 1 - 12 / width, first 5 right textcolor rgb ink
set label '2, 1h, 20s, 80s' at graph -0.015, first 6 right textcolor rgb ink
set label 'met' at graph 1.02, first 6 textcolor rgb colour(2)
set label '36.7 days' at screen 1 - 12 / width, first 6 right textcolor rgb ink
set label '2, 1h, 30s, 2min' at graph -0.015, first 7 right textcolor rgb ink
set label 'met' at graph 1.02, first 7 textcolor rgb colour(2)
set label '36.8 days' at screen 1 - 12 / width, first 7 right textcolor rgb ink
set lmargin at screen 338 / width
set rmargin at screen 1 - 200 / width
set tmargin at screen down(109)
set bmargin at screen 76 / height
set yrange [8 - 0.4:-0.6]
unset ytics
set border 1
set grid xtics linetype 1 linecolor rgb 0xEEEEEE
set label 'share of time blind, with wake-up' at graph 0.5, screen 16 / height center
set arrow from first 1.901285e-06, graph 0 to first 1.901285e-06, graph 1 nohead dashtype 2 linecolor rgb ink
set label 'target' at first 1.901285e-06, first -1.2 center
low(value) = value > 1.000000e-08 ? value : 1.000000e-08
high(value) = value < 1.000000e-03 ? value : 1.000000e-03
plot \
  $cells using (low($3)):(strcol(6) eq 'met' ? $1 : NaN):(high($4) - low($3)):(0) with vectors nohead linewidth 2 linecolor rgb colour(2), \
  $cells using 2:(strcol(6) eq 'met' && $5 == 0 ? $1 : NaN) with points pointtype 7 pointsize 0.8 linewidth 1.5 linecolor rgb colour(2), \
  $cells using 4:(strcol(6) eq 'met' && $5 > 0 ? $1 : NaN) with points pointtype 11 linecolor rgb colour(2), \
  $cells using (low($3)):(strcol(6) eq 'missed' ? $1 : NaN):(high($4) - low($3)):(0) with vectors nohead linewidth 2 linecolor rgb gap_colour, \
  $cells using 2:(strcol(6) eq 'missed' && $5 == 0 ? $1 : NaN) with points pointtype 2 pointsize 0.8 linewidth 1.5 linecolor rgb gap_colour, \
  $cells using 4:(strcol(6) eq 'missed' && $5 > 0 ? $1 : NaN) with points pointtype 11 linecolor rgb gap_colour, \
  $cells using (low($3)):(strcol(6) eq 'undecided' ? $1 : NaN):(high($4) - low($3)):(0) with vectors nohead linewidth 2 linecolor rgb colour(5), \
  $cells using 2:(strcol(6) eq 'undecided' && $5 == 0 ? $1 : NaN) with points pointtype 6 pointsize 0.8 linewidth 1.5 linecolor rgb colour(5), \
  $cells using 4:(strcol(6) eq 'undecided' && $5 > 0 ? $1 : NaN) with points pointtype 11 linecolor rgb colour(5), \
  NaN
