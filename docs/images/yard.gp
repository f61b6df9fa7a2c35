# Written by gapsim, which rewrites it each time it draws this figure.
# To restyle: edit a copy, and run gnuplot on it in this folder.
set encoding utf8
set terminal pngcairo size 2000,1072 noenhanced background 'white' font 'DejaVu Sans,9' fontscale 2 linewidth 2 pointscale 2
small = ',7.5'
if (!exists('piped')) { set output './yard.png' }
load './yard.dat'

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
height = 536.0
down(pixels) = 1 - pixels / height
gap_from(from, to) = (to - from < 2 * hair ? (from + to) / 2 - hair : from) / unit
gap_to(from, to) = (to - from < 2 * hair ? (from + to) / 2 + hair : to) / unit
set lmargin at screen 100 / width
set rmargin at screen 1 - 28 / width
set multiplot

unit = 3600  # Seconds in one unit of the time axis.
set xrange [0.000000000 / unit : 259200.000000000 / unit]
hair = 235.636364  # A gap is drawn at least this far to each side of its middle.
set label 'Twenty cameras in a yard, through three days of ordinary life' at screen 100 / width, screen down(20) font 'DejaVu Sans Bold'
set label 'baton on 20 nodes of yard.csv with range 42: 10% loss, uniform delay (min 5ms, max 15ms), hold 20min, seed 1' at screen 100 / width, screen down(42) textcolor rgb ink
set key at screen 1 - 28 / width, screen down(89) right bottom horizontal maxrows 1 reverse Left samplen 1.5 width 1
set label 'faults' at screen 90 / width, screen down(108) right
set label '' at first 0.000000000 / unit, screen down(109) point pointtype 13 pointsize 0.8 linecolor rgb ink offset 0.3,0.55 font small front
set arrow from first 0.000000000 / unit, screen down(109) to first 21600.000000000 / unit, screen down(109) nohead linewidth 2 linecolor rgb ink
set label '' at first 1982.547740283 / unit, screen down(109) point pointtype 13 pointsize 0.8 linecolor rgb ink offset 0.3,0.55 font small front
set arrow from first 1982.547740283 / unit, screen down(109) to first 2027.547740283 / unit, screen down(109) nohead linewidth 2 linecolor rgb ink
set label '' at first 6286.230834009 / unit, screen down(109) point pointtype 13 pointsize 0.8 linecolor rgb ink offset 0.3,0.55 font small front
set arrow from first 6286.230834009 / unit, screen down(109) to first 6331.230834009 / unit, screen down(109) nohead linewidth 2 linecolor rgb ink
set label '' at first 49004.787949177 / unit, screen down(109) point pointtype 13 pointsize 0.8 linecolor rgb ink offset 0.3,0.55 font small front
set arrow from first 49004.787949177 / unit, screen down(109) to first 49049.787949177 / unit, screen down(109) nohead linewidth 2 linecolor rgb ink
set label '' at first 60664.492356458 / unit, screen down(109) point pointtype 13 pointsize 0.8 linecolor rgb ink offset 0.3,0.55 font small front
set arrow from first 60664.492356458 / unit, screen down(109) to first 60709.492356458 / unit, screen down(109) nohead linewidth 2 linecolor rgb ink
set label '' at first 65156.234122771 / unit, screen down(109) point pointtype 13 pointsize 0.8 linecolor rgb ink offset 0.3,0.55 font small front
set arrow from first 65156.234122771 / unit, screen down(109) to first 65201.234122771 / unit, screen down(109) nohead linewidth 2 linecolor rgb ink
set label '' at first 72000.000000000 / unit, screen down(109) point pointtype 13 pointsize 0.8 linecolor rgb ink offset 0.3,0.55 font small front
set arrow from first 72000.000000000 / unit, screen down(109) to first 158400.000000000 / unit, screen down(109) nohead linewidth 2 linecolor rgb ink
set label '' at first 108000.000000000 / unit, screen down(109) point pointtype 13 pointsize 0.8 linecolor rgb ink offset 0.3,0.55 font small front
set arrow from first 108000.000000000 / unit, screen down(109) to first 259200.000000000 / unit, screen down(109) nohead linewidth 2 linecolor rgb ink
set label '' at first 111566.482338154 / unit, screen down(109) point pointtype 13 pointsize 0.8 linecolor rgb ink offset 0.3,0.55 font small front
set arrow from first 111566.482338154 / unit, screen down(109) to first 111611.482338154 / unit, screen down(109) nohead linewidth 2 linecolor rgb ink
set label '' at first 137133.199790146 / unit, screen down(109) point pointtype 13 pointsize 0.8 linecolor rgb ink offset 0.3,0.55 font small front
set arrow from first 137133.199790146 / unit, screen down(109) to first 137178.199790146 / unit, screen down(109) nohead linewidth 2 linecolor rgb ink
set label '' at first 156362.126296926 / unit, screen down(109) point pointtype 13 pointsize 0.8 linecolor rgb ink offset 0.3,0.55 font small front
set arrow from first 156362.126296926 / unit, screen down(109) to first 156407.126296926 / unit, screen down(109) nohead linewidth 2 linecolor rgb ink
set label '' at first 190152.193818041 / unit, screen down(109) point pointtype 13 pointsize 0.8 linecolor rgb ink offset 0.3,0.55 font small front
set arrow from first 190152.193818041 / unit, screen down(109) to first 190197.193818041 / unit, screen down(109) nohead linewidth 2 linecolor rgb ink
set label '' at first 249954.034667462 / unit, screen down(109) point pointtype 13 pointsize 0.8 linecolor rgb ink offset 0.3,0.55 font small front
set arrow from first 249954.034667462 / unit, screen down(109) to first 249999.034667462 / unit, screen down(109) nohead linewidth 2 linecolor rgb ink
set label '' at first 257303.420385634 / unit, screen down(109) point pointtype 13 pointsize 0.8 linecolor rgb ink offset 0.3,0.55 font small front
set arrow from first 257303.420385634 / unit, screen down(109) to first 257348.420385634 / unit, screen down(109) nohead linewidth 2 linecolor rgb ink
set tmargin at screen down(114)
set bmargin at screen down(414)
top = -0.5
bottom = 20 - 0.5
set yrange [bottom:top]
set ytics ('north-1' 0, 'north-2' 1, 'north-3' 2, 'north-4' 3, 'east-1' 4, 'east-2' 5, 'east-3' 6, 'east-4' 7, 'south-1' 8, 'south-2' 9, 'south-3' 10, 'south-4' 11, 'west-1' 12, 'west-2' 13, 'west-3' 14, 'west-4' 15, 'gate' 16, 'shed' 17, 'crane' 18, 'mast' 19)
set grid noxtics ytics linecolor rgb faint dashtype solid
set label '' at screen 16 / width, graph 0.5 center rotate by 90
set format x ''
edge(lane, token) = lane - 0.42 + 0.84 * token / 1
plot $gaps1 using 1:(0):(gap_from($1, $2)):(gap_to($1, $2)):(bottom):(top):(tint(gap_colour, 0.12 + 0.26 * $3)) with boxxyerror linecolor rgb variable notitle, \
  $holdings1 using 1:3:($1 / unit):($2 / unit):(edge($3, $4)):(edge($3, $4 + 1)):(tint(colour(int($4)), 0.15 + 0.85 * $5)) with boxxyerror linecolor rgb variable notitle, \
  $spells0_1 using 1:3:(gap_from($1, $2)):(gap_to($1, $2)):($3 + -0.42):($3 + 0.42) with boxxyerror linecolor rgb 0xAAAAAA title 'down', \
  $spells2_1 using 1:3:(gap_from($1, $2)):(gap_to($1, $2)):($3 + 0.3):($3 + 0.5) with boxxyerror linecolor rgb colour(2) title 'misses a neighbour', \
  $gaps1 using ($2 - $1 < 3 * hair && $3 == 1 ? $1 : NaN):(0):(gap_from($1, $2)):(gap_to($1, $2)):(bottom):(top):(tint(gap_colour, 0.9)) with boxxyerror linecolor rgb variable notitle, \
  keyentry with boxes linecolor rgb colour(0) title 'token T', \
  keyentry with boxes linecolor rgb tint(gap_colour, 0.38) title 'blind'
unset key
unset label
unset arrow
set tmargin at screen down(422)
set bmargin at screen down(484)
bottom = -0.15 * 3
top = 1.15 * 3
set yrange [bottom:top]
set ytics 0, 1, 3
set label 'holders' at screen 16 / width, graph 0.5 center rotate by 90
set format x '%.12g'
set label 'time (h)' at graph 0.5, screen down(522) center
plot $gaps1 using 1:(0):(gap_from($1, $2)):(gap_to($1, $2)):(bottom):(top):(tint(gap_colour, 0.12 + 0.26 * $3)) with boxxyerror linecolor rgb variable notitle, $gaps1 using ($2 - $1 < 3 * hair && $3 == 1 ? $1 : NaN):(0):(gap_from($1, $2)):(gap_to($1, $2)):(bottom):(top):(tint(gap_colour, 0.9)) with boxxyerror linecolor rgb variable notitle, \
  $holders1 using 1:3:($1 / unit):($2 / unit):3:4 with boxxyerror fillstyle transparent solid 0.15 noborder linecolor rgb ink, \
  $gaps1 using 1:(0):(gap_from($1, $2)):(gap_to($1, $2)):(bottom):(0) with boxxyerror linecolor rgb gap_colour, \
  $holders1 using ($1 / unit):5 with steps linecolor rgb ink, \
  $holders1 using ($1 / unit):5:(($2 - $1) / unit):(0) with vectors nohead linecolor rgb ink
unset label
unset multiplot
