# shellcheck shell=bash
# What the suites in benchmarks/suites use. scripts/bench sets JDK, CLASS_PATH and LAUNCHER.
# A suite may set RANKS and SECONDS_ALLOWED for a launch.

# Prints the C compiler that belongs to LAUNCHER, which may not be installed.
mpicc_of_launcher() {
  local mpirun
  mpirun=$(command -v "$LAUNCHER")
  echo "$(dirname "$mpirun")/$(basename "$mpirun" | sed -E 's/^mpi(run|exec)/mpicc/')"
}

# Compiles the C twins and programs with LAUNCHER's own compiler, into the folder C_SIDE.
build_c_side() {
  local mpirun mpicc source sources=$ROOT/benchmarks/src/main/c
  mpirun=$(command -v "$LAUNCHER")
  mpicc=$(mpicc_of_launcher)
  C_SIDE=$ROOT/benchmarks/target/c/$(tr -c 'A-Za-z0-9\n' _ <<<"$mpirun")
  [[ ! -f $C_SIDE/built || -n $(find "$sources" -newer "$C_SIDE/built") ]] || return 0
  mkdir -p "$C_SIDE"
  # conda-forge's wrappers name a compiler that they do not bring, and MPICH 5's sets no run path.
  local compile=(env OMPI_CC=cc MPICH_CC=cc "$mpicc" -O2 -Wall -Wextra -Werror
    "-Wl,-rpath,$(dirname "$mpirun")/../lib")
  "${compile[@]}" -shared -fPIC -isystem "$JDK/include" -isystem "$JDK/include/linux" \
    -o "$C_SIDE/libtwins.so" "$sources"/twins/*.c
  for source in "$sources"/programs/*.c; do
    "${compile[@]}" -o "$C_SIDE/$(basename -s .c "$source")" "$source" -lm
  done
  touch "$C_SIDE/built"
}

# Usage: run_c PROGRAM ARGUMENTS...
run_c() {
  launch "$LAUNCHER" "${RANKS:-2}" "${SECONDS_ALLOWED:-300}" "$C_SIDE/$1" "${@:2}" </dev/null
}

# Usage: run_java [JVM OPTIONS...] CLASS ARGUMENTS...
run_java() {
  local options
  read -ra options <<<"${BENCH_JAVA_OPTIONS:-}"
  launch "$LAUNCHER" "${RANKS:-2}" "${SECONDS_ALLOWED:-600}" "$JDK/bin/java" --enable-native-access=ALL-UNNAMED \
    -cp "$CLASS_PATH" -Dbench.twins="$C_SIDE/libtwins.so" -Dbench.only="${BENCH_ONLY:-}" \
    "${options[@]}" "$@" </dev/null
}

# Prints a line for table.awk.
fields() {
  local IFS=$'\t'
  echo "$*"
}

# Usage: ratio_legend TITLE
ratio_legend() {
  fields legend "$1, on JDK $(jdk_release "$JDK"): time divided by C's, and the nanoseconds of both."
}

# Succeeds if the user has chosen row $1.
wanted() {
  [[ $1 =~ ${BENCH_ONLY:-.} ]]
}

# Makes later launches in this shell use TCP, although both ranks are on one host.
use_tcp() {
  if [[ $(launcher_family "$LAUNCHER") == openmpi ]]; then
    export OMPI_MCA_pml=ob1 OMPI_MCA_btl=tcp,self OMPI_MCA_btl_tcp_if_include=lo
  elif ldd "$C_SIDE/stalls" | grep -q libfabric; then
    export MPIR_CVAR_NOLOCAL=1 MPIR_CVAR_CH4_NETMOD=ofi FI_PROVIDER=tcp FI_TCP_IFACE=lo
  else
    export MPIR_CVAR_NOLOCAL=1 UCX_TLS=tcp,self UCX_NET_DEVICES=lo
  fi
}

# Succeeds if LAUNCHER belongs to an Open MPI that was built with the UCX layer.
has_ucx_layer() {
  local info
  info=$(dirname "$(command -v "$LAUNCHER")")/ompi_info
  [[ $(launcher_family "$LAUNCHER") == openmpi && $("$info" --parsable </dev/null) == *mca:pml:ucx:* ]]
}

# Makes later launches in this shell use that layer, which then needs no network card.
use_ucx() {
  export OMPI_MCA_pml=ucx OMPI_MCA_pml_ucx_tls=any OMPI_MCA_pml_ucx_devices=any OMPI_MCA_osc=sm,ucx UCX_TLS=sm,self
}

# Makes later launches in this shell bind each rank to one core, as Open MPI does by itself.
bind_to_cores() {
  export HYDRA_BINDING=core
}

# Prints the seconds that a command takes.
seconds() {
  local start=$EPOCHREALTIME
  "$@" >/dev/null
  awk -v start="$start" -v end="$EPOCHREALTIME" 'BEGIN { printf "%.3f\n", end - start }'
}

# Prints the median of each column of the numbers on standard input.
medians() {
  local rows column
  rows=$(cat)
  for ((column = 1; column <= $(head -n 1 <<<"$rows" | wc -w); column++)); do
    awk -v c="$column" '{ print $c }' <<<"$rows" | sort -g | awk '{ v[NR] = $1 } END { print v[int((NR + 1) / 2)] }'
  done | paste -s -d ' '
}
