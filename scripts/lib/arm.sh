# shellcheck shell=bash
# What it takes to build the shims for Arm on an x86-64 Debian, and to run them there under qemu.

# These come with all that they depend on. The JDK would bring fonts, sound and printing.
readonly ARM_MPI_PACKAGES=(libopenmpi3 libmpich12)
readonly ARM_JDK_PACKAGE=openjdk-17-jre-headless

provide_arm_tools() {
  [[ $HOSTTYPE == x86_64 ]] && has apt-get || return
  { has qemu-aarch64 && [[ -e /usr/aarch64-linux-gnu/lib/libc.so ]] && has aarch64-linux-gnu-gcc; } ||
    system_install arm-gcc arm-libc qemu
}

# Runs apt-get for an empty arm64 machine, whose whole state is in the folder $1.
arm_apt() {
  (cd "$1" && apt-get -qq --yes -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Acquire::Languages=none \
    -o Dir::State="$1" -o Dir::State::status="$1/status" -o Dir::Cache="$1" "${@:2}" >&2)
}

# Unpacks Debian's arm64 JDK and MPI libraries into the cache. It needs no root, and leaves the
# system's packages and architectures as they are.
provide_arm_system() {
  local work=$CACHE/arm64.partial package link
  [[ ! -d $CACHE/arm64 ]] || return 0
  has qemu-aarch64 && has apt-get || return
  say "Unpacking $ARM_JDK_PACKAGE ${ARM_MPI_PACKAGES[*]} for arm64 into $CACHE/arm64"
  rm -rf "$work"
  mkdir -p "$work"/{lists,archives}/partial
  : >"$work/status"
  # One unreachable source fails the update, while the others may well have the packages.
  arm_apt "$work" update || true
  arm_apt "$work" install --download-only --no-install-recommends "${ARM_MPI_PACKAGES[@]}" &&
    arm_apt "$work" download "$ARM_JDK_PACKAGE" || return
  while IFS= read -r package; do
    dpkg-deb --extract "$package" "$work/root" || return
  done < <(find "$work" -maxdepth 2 -name '*.deb')
  # The kernel follows links, and would leave the folder that qemu lays over the root.
  while IFS= read -r link; do
    ln -sfnr "$work/root$(readlink "$link")" "$link"
  done < <(find "$work/root" -lname '/*')
  mv "$work/root" "$CACHE/arm64"
  rm -rf "$work"
}
