#!/bin/sh
# Usage: JAVA_HOME=JDK MPIRUN=LAUNCHER ordinary-user.sh DISTRIBUTION CLASSES
# Shows what this user is and has, then runs a job from the distribution and explains its trace.
set -eu

echo "user $(id -u)"
echo "interfaces with an address: $(ip -o address | while read -r _ name _; do echo "$name"; done | uniq)"
for compiler in cc gcc mpicc javac; do
  ! "$compiler" --version 2>/dev/null || exit 1
done

PATH=$1/bin:$PATH
"$MPIRUN" -n 1 gangway doctor
export GANGWAY_TRACE=trace
"$MPIRUN" -n 2 "$JAVA_HOME/bin/java" --enable-native-access=ALL-UNNAMED \
  -cp "$(gangway classpath):$2" starter.Pi
gangway explain trace
