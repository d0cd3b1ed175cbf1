# shellcheck shell=sh disable=SC2046,SC2086  # Lists of process ids are meant to be split.
# Ends a job and removes its folder when standard input closes. The JVM that started the job holds
# the other end, so this also happens when that JVM is killed.
#   $1: the launcher's process id    $2: the job's folder, whose file "segments" may list more to remove
# A line on standard input says that the launcher has ended: its id may now be another process's.

# A terminal or a CI runner signals the whole process group, and the guard has to outlive that.
trap '' HUP INT TERM

children() {
  cat /proc/"$1"/task/*/children
}

tree() {
  echo "$1"
  for child in $(children "$1"); do tree "$child"; done
}

if read -r _; then
  read -r _
else
  # The ranks go first, which gives the launcher the chance to remove their shared memory.
  known=$(tree "$1")
  leaves=
  for process in $known; do
    [ -n "$(children "$process")" ] || leaves="$leaves $process"
  done
  kill -KILL $leaves
  tries=40
  while [ $((tries -= 1)) -gt 0 ] && kill -0 "$1"; do sleep 0.05; done
  kill -KILL $(tree "$1") $known
fi
while read -r segment; do rm -f "$segment"; done <"$2/segments"
rm -rf "$2"
