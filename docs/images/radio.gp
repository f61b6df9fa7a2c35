# Written by gapsim, which rewrites it each time it draws this figure.
# To restyle: edit a copy, and run gnuplot on it in this folder.
set encoding utf8
set terminal pngcairo size 1720,998 noenhanced background 'white' font 'DejaVu Sans,9' fontscale 2 linewidth 2 pointscale 2
small = ',7.5'
if (!exists('piped')) { set output './radio.png' }
load './radio.dat'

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

width = 860.0
height = 499.0
down(pixels) = 1 - pixels / height
set label 'A dense yard on one radio channel' at screen 84 / width, screen down(20) font 'DejaVu Sans Bold'
set label 'Mean of 10 to 80 runs of 10min, with 95% bands.' at screen 84 / width, screen down(42)
set label '! Caution: the token stalled in some runs, and a ring that stands still has no gap: see longest_idle_s.' at screen 84 / width, screen down(59)
set multiplot
set xtics ('30ms' 3.000000e-02, '60ms' 6.000000e-02, '120ms' 1.200000e-01, '250ms' 2.500000e-01, '500ms' 5.000000e-01, '1s' 1.000000e+00, '2s' 2.000000e+00)
set logscale x
set xrange [2.536091e-02:2.365845e+00]
set logscale y
unset mytics
set yrange [0.00316228:1]
floor = 3.162278e-03
ceiling = 1.000000e+00
set grid noxtics ytics linetype 1 linecolor rgb 0xEEEEEE
mark(i) = word('7 5 9 13 6 4', i % 6 + 1) + 0

set lmargin at screen 84 / width
set rmargin at screen 730 / width
set tmargin at screen down(99)
set bmargin at screen down(445)
set label '' at graph 0.5, screen down(88) center
set label 'timer.period' at graph 0.5, screen down(485) center
set label 'share of time blind' at screen 16 / width, graph 0.5 center rotate by 90
set label '2.4 h a day' at graph 0.01, first 1.000000e-01 offset 0,0.45 font small textcolor rgb 0x777777
set label '14.4 min a day' at graph 0.01, first 1.000000e-02 offset 0,0.45 font small textcolor rgb 0x777777
set label 'target' at graph 0.99, first 5.555556e-02 right offset 0,0.5 font small
set label '!' at first 3.000000e-02, first 1.249569e-01 offset 0.5,0.5
set format y '%g'
plot \
  $panel0_curve0 using 1:($3 < floor ? floor : $3):(valid(4) ? $4 : ceiling) with filledcurves fillstyle transparent solid 0.18 linecolor rgb colour(0) notitle, \
  $panel0_curve0 using 1:2 with linespoints dashtype 1 linewidth 1.5 pointtype mark(0) pointsize 0.6 linecolor rgb colour(0) title '', \
  $panel0_curve0 using 1:($5 > 0 ? 3.548134e-03 : NaN) with points pointtype 10 pointsize 0.8 linecolor rgb colour(0) notitle, \
  0.0555556 with lines dashtype 2 linecolor rgb ink notitle
unset multiplot
