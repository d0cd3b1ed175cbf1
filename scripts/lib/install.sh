# shellcheck shell=bash
# Installs what is missing: the distribution's packages as root, else conda-forge's through an
# existing micromamba, else nothing, and then it prints the command to run.

# Everything that the scripts install, except the JDK 25 in jdk.sh. A dash means no such package.
readonly PACKAGES='
name         apt                        dnf                     conda-forge
gcc          gcc,libc6-dev              gcc                     gcc
readelf      binutils                   binutils                binutils
openmpi      openmpi-bin,libopenmpi-dev openmpi,openmpi-devel   openmpi=5.0.11
mpich        mpich,libmpich-dev         mpich,mpich-devel       mpich=5.0.2
mvapich      -                          -                       mvapich=4.1
intel        -                          -                       impi_rt=2021.17
clang-format clang-format               clang-tools-extra       clang-format=14
clang-tidy   clang-tidy                 clang-tools-extra       clang-tools=14
shellcheck   shellcheck                 ShellCheck              shellcheck
mpi4py       python3-mpi4py             python3-mpi4py-openmpi  -
chromium     chromium                   chromium                -
otf2-print   otf2-tools                 otf2                    -
mpjrun       libmpj-java                -                       -
tc           iproute2                   iproute,iproute-tc      -
pmix         libpmix-dev                -                       -
arm-gcc      gcc-aarch64-linux-gnu      -                       -
arm-libc     libc6-dev-arm64-cross      -                       -
qemu         qemu-user                  -                       -
'
readonly SLURM_PACKAGES=(slurmctld slurmd slurm-client slurm-wlm-basic-plugins munge)

# Prints the packages that manager $1 has for the names that follow, one a line.
packages_for() {
  awk -v manager="$1" -v names=" ${*:2} " '
    $1 == "name" { for (i = 2; i <= NF; i++) if ($i == manager) column = i }
    column && index(names, " " $1 " ") && $column != "-" { gsub(",", "\n", $column); print $column }
  ' <<<"$PACKAGES"
}

system_manager() {
  if has apt-get; then
    echo apt
  elif has dnf; then
    echo dnf
  else
    return 1
  fi
}

# Installs the distribution's packages for the names. Fails quietly without root.
system_install() {
  local manager packages
  is_root && manager=$(system_manager) || return 1
  mapfile -t packages < <(packages_for "$manager" "$@")
  say "Installing ${packages[*]} with $manager"
  if [[ $manager == dnf ]]; then
    dnf install -y -q "${packages[@]}" >&2
    return
  fi
  if [[ -z ${apt_updated:-} ]]; then
    # One unreachable source fails the update, while the others may well have the packages.
    apt-get update -qq >&2 || true
    apt_updated=yes
  fi
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}" >&2
}

# Installs conda-forge packages into the prefix $1. Fails quietly without micromamba.
conda_install() {
  local prefix=$1 verb=create
  shift
  has micromamba && (($#)) || return 1
  [[ ! -d $prefix/conda-meta ]] || verb=install
  say "Installing $* from conda-forge into $prefix"
  micromamba "$verb" --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2
}

# Prints how a user gets the named things.
install_hint() {
  local manager packages
  if ! manager=$(system_manager); then
    echo "Install with your system's package manager: $*"
    return
  fi
  mapfile -t packages < <(packages_for "$manager" "$@")
  case $manager in
    apt) echo "Run: sudo apt-get update && sudo apt-get install ${packages[*]}" ;;
    dnf) echo "Run: sudo dnf install ${packages[*]}" ;;
  esac
}

has_tool() {
  case $1 in
    mpi4py) compgen -G '/usr/lib/python3/dist-packages/mpi4py' >/dev/null ||
      compgen -G '/usr/lib64/python3*/site-packages/*/mpi4py' >/dev/null ;;
    chromium) has chromium || has chromium-browser ;;
    *) has "$1" ;;
  esac
}

# Succeeds if the tool is there, or could be installed.
provide_tool() {
  local packages
  if has_tool "$1" || system_install "$1"; then
    return
  fi
  mapfile -t packages < <(packages_for conda-forge "$1")
  conda_install "$CACHE/tools" "${packages[@]}" || return
  # With these files, conda-forge's gcc would write the cache into every shim as its run path.
  rm -f "$CACHE"/tools/lib/gcc/*/*/{conda.,}specs
}

# Each conda-forge MPI has its own prefix, because their files have the same names.
provide_conda_mpi() {
  [[ -x $CACHE/mpi/$1/bin/mpirun ]] || conda_install "$CACHE/mpi/$1" "$(packages_for conda-forge "$1")"
}

# Ends the script unless there is, or could be installed, a C compiler and one MPI with its header.
require_compiler_and_mpi() {
  local tool family missing=()
  for tool in gcc readelf; do
    provide_tool "$tool" || missing+=("$tool")
  done
  if [[ -z $(usable_launchers) ]]; then
    # A launcher whose header is missing shows which family the user wants.
    family=$(all_launchers | sed -n 1p)
    family=${family:+$(launcher_family "$family")}
    family=${family:-openmpi}
    say "Found no MPI with both a launcher and a header"
    system_install "$family" || provide_conda_mpi "$family" || true
    [[ -n $(usable_launchers) ]] || missing+=("$family")
  fi
  ((${#missing[@]} == 0)) || die "needs, and could not install: ${missing[*]}. $(install_hint "${missing[@]}")"
}

# Gets an Open MPI and an MPICH if it can, from wherever it can.
provide_both_families() {
  local name
  for name in openmpi mpich; do
    has_system_mpi "$name" || system_install "$name" || provide_conda_mpi "$name" ||
      say "Going on without $name. $(install_hint "$name")"
  done
}

# Gets as many of the six supported libraries as it can.
provide_every_mpi() {
  local name
  for name in openmpi mpich; do
    has_system_mpi "$name" || system_install "$name" ||
      say "Going on without the distribution's $name. $(install_hint "$name")"
  done
  for name in openmpi mpich mvapich intel; do
    provide_conda_mpi "$name" || say "Going on without conda-forge's $name, which takes a working micromamba"
  done
}

# Unpacks Debian's Slurm into the cache, where the cluster tests lay it over their hosts' /usr.
# Installing it would add users and start services. The libraries that it needs come with PMIx.
provide_slurm() {
  local unpacked=$CACHE/slurm.partial package daemon
  [[ ! -d $CACHE/slurm ]] || return 0
  is_root && has apt-get && system_install pmix || return 1
  say "Unpacking ${SLURM_PACKAGES[*]} into $CACHE/slurm"
  rm -rf "$unpacked"
  mkdir -p "$unpacked"
  (cd "$unpacked" && apt-get download -qq "${SLURM_PACKAGES[@]}" >&2) || return
  for package in "$unpacked"/*.deb; do
    dpkg-deb --extract "$package" "$unpacked" && rm "$package" || return
  done
  # An installation makes these links, as alternatives.
  for daemon in "$unpacked"/usr/sbin/*-wlm; do
    [[ ! -e $daemon ]] || ln -s "${daemon##*/}" "${daemon%-wlm}"
  done
  mv "$unpacked" "$CACHE/slurm"
}

# Gets as many of the linters, and of the programs that tests drive, as it can.
provide_test_tools() {
  local name
  for name in clang-format clang-tidy shellcheck mpi4py chromium otf2-print mpjrun; do
    provide_tool "$name" || say "Going on without $name. $(install_hint "$name")"
  done
  if ! { is_root && provide_tool tc && provide_slurm; }; then
    say "Going on without some cluster tests, which take root, iproute2 and Debian's Slurm"
  fi
}
