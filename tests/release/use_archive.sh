# shellcheck shell=sh
# A student's first hour with the archive, on a system that has only BusyBox.
set -eux
test "$(id -u)" != 0
mkdir "/tmp/my tools" "/tmp/my work"
tar -xzf /gapsim.tar.gz -C "/tmp/my tools"
top=$(echo "/tmp/my tools"/gapsim-*)
manual=$top/share/doc/gapsim
PATH=$top/bin:$PATH
cd "/tmp/my work"

gapsim run "$manual/scenarios/camera-ring.json" --out ring
grep -q '"engine": "simgrid"' ring/summary.json
grep -q '</svg>' ring/timeline.svg
gapsim plot ring --out ring.png
test -s ring.png
gapsim plot ring --out ring.pdf
grep -q -a 'FontName /.*DejaVuSans' ring.pdf
gapsim report ring
test -s ring/report.html

gapsim sweep "$manual/scenarios/loss-delay-sweep.json" --set duration=1min --out sweep
gapsim report sweep
test -s sweep/report.html

gapsim check ssrmin-fresh --nodes 3 --model message-passing

# The lab's commands. A check that finds a counterexample ends with status 1.
sed -n 's/^    gapsim .*/& || test $? = 1/p' "$manual/docs/lab.md" > lab.sh
test -s lab.sh
sh -ex lab.sh > /dev/null

test -s "$manual/licences/libc6"
test -s "$top/share/man/man1/gapsim.1"
