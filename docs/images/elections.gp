# Written by gapsim, which rewrites it each time it draws this figure.
# To restyle: edit a copy, and run gnuplot on it in this folder.
set encoding utf8
set terminal pngcairo size 1880,964 noenhanced background 'white' font 'DejaVu Sans,9' fontscale 2 linewidth 2 pointscale 2
small = ',7.5'
if (!exists('piped')) { set output './elections.png' }
load './elections.dat'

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

width = 940.0
height = 482.0
down(pixels) = 1 - pixels / height
set label 'Two elections on unit-disk graphs' at screen 84 / width, screen down(20) font 'DejaVu Sans Bold'
set label 'Mean of 20 runs of up to 5min, with 95% bands.' at screen 84 / width, screen down(42)
set multiplot
set xtics ('40' 4.000000e+01, '80' 8.000000e+01, '160' 1.600000e+02, '320' 3.200000e+02)
set logscale x
set xrange [3.680751e+01:3.477552e+02]
set yrange [0:3.94984]
floor = 0.000000e+00
ceiling = 3.949836e+00
set grid noxtics ytics linetype 1 linecolor rgb 0xEEEEEE
mark(i) = word('7 5 9 13 6 4', i % 6 + 1) + 0
set key at screen 1 - 206 / width, graph 1 left top reverse Left samplen 1.5 title 'algorithm'

set lmargin at screen 84 / width
set rmargin at screen 730 / width
set tmargin at screen down(82)
set bmargin at screen down(428)
set label '' at graph 0.5, screen down(71) center
set label 'edges' at graph 0.5, screen down(468) center
set label 'time to stabilize (s)' at screen 16 / width, graph 0.5 center rotate by 90
set format y '%g'
plot \
  $panel0_curve0 using 1:($3 < floor ? floor : $3):(valid(4) ? $4 : ceiling) with filledcurves fillstyle transparent solid 0.18 linecolor rgb colour(0) notitle, \
  $panel0_curve0 using 1:2 with linespoints dashtype 1 linewidth 1.5 pointtype mark(0) pointsize 0.6 linecolor rgb colour(0) title 'leader-election.lua', \
  $panel0_curve0 using 1:($5 > 0 ? 7.899671e-02 : NaN) with points pointtype 10 pointsize 0.8 linecolor rgb colour(0) notitle, \
  $panel0_curve1 using 1:($3 < floor ? floor : $3):(valid(4) ? $4 : ceiling) with filledcurves fillstyle transparent solid 0.18 linecolor rgb colour(1) notitle, \
  $panel0_curve1 using 1:2 with linespoints dashtype 1 linewidth 1.5 pointtype mark(1) pointsize 0.6 linecolor rgb colour(1) title 'bounded-election.lua', \
  $panel0_curve1 using 1:($5 > 0 ? 1.658931e-01 : NaN) with points pointtype 10 pointsize 0.8 linecolor rgb colour(1) notitle, \
  NaN with lines dashtype 2 linecolor rgb ink notitle
unset multiplot
