#!/bin/sh
# Stands in for ssh: a shell on the host gets the words as one line, and none of the caller's variables.
#   $1: the host    $2...: the command
set -eu
folder=${0%/*}
host=$1
shift
cd /
exec "$folder/on.sh" "$host" env -i PATH=/usr/bin:/bin HOME="$folder/local" TMPDIR="$folder/local" sh -c "$*"
