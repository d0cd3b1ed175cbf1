#!/bin/sh
# Runs a command on a host, with the caller's variables and working folder.
#   $1: the host    $2...: the command
set -eu
read -r holder <"/run/$1.pid"
shift
exec nsenter --target "$holder" --net --uts --ipc --mount --time env --chdir "$PWD" "$@"
