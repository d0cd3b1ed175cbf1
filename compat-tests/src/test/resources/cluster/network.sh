#!/bin/sh
# Makes hosts on a switch with no route out, and keeps them until standard input closes. This is the
# first process of new process, mount and network namespaces, so when it ends the kernel ends every
# process of the cluster, and drops the mounts and links. Nothing outside has changed.
#   $1: the cluster's folder    $2: a folder to lay over /usr, or nothing    $3...: the hosts' names
set -eu
folder=$1
extra=$2
shift 2

[ -z "$extra" ] || mount -t overlay -o "lowerdir=$extra:/usr" overlay /usr
mount -t tmpfs run /run
echo '127.0.0.1 localhost' >/run/hosts
mount --bind /run/hosts /etc/hosts
ip link add switch type bridge
ip link set switch up
mkdir "$folder/local"
mkfifo /run/started

number=0
for host; do
  number=$((number + 1))
  address=10.77.0.$number
  echo "$address $host" >>/run/hosts
  # Like real hosts, these have booted at different times.
  # shellcheck disable=SC2016  # The inner shell expands it.
  unshare --net --uts --ipc --mount --time --monotonic "${number}000" --fork \
    sh -c 'echo $$ >/run/started; exec sleep infinity' &
  read -r holder </run/started
  echo "$holder" >"/run/$host.pid"
  ip link add "$host" up master switch type veth peer name eth0 netns "$holder"
  "$folder/on.sh" "$host" sh -ec "
    hostname $host
    mount -t tmpfs disk '$folder/local'
    mount -t tmpfs shm /dev/shm
    mount -t sysfs sysfs /sys
    ip link set lo up
    ip address add $address/24 dev eth0
    ip link set eth0 up"
done

echo ready
# While the shell waits for a command, it also reaps the daemons' orphans.
cat >/dev/null
