# shellcheck shell=bash
# Finds JDKs.

# Prints the home of the JDK that Maven uses.
default_jdk() {
  local java
  if [[ -n ${JAVA_HOME:-} ]]; then
    echo "$JAVA_HOME"
    return
  fi
  has java || die "found no java on PATH. Install a JDK 17 or newer, or set JAVA_HOME."
  java=$(java -XshowSettings:properties -version 2>&1)
  sed -n 's/^ *java\.home = //p' <<<"$java"
}

# Prints the feature release, such as 17, of the JDK at $1.
jdk_release() {
  sed -nE 's/^JAVA_VERSION="([0-9]+).*/\1/p' "$1/release"
}

# Prints the home of a JDK of release $1, or fails. With -ge as $2, a later release will do too.
find_jdk() {
  local home
  for home in "$(default_jdk)" /usr/lib/jvm/* /opt/java/* "$HOME"/.sdkman/candidates/java/* "$HOME"/.jdks/* \
    "$CACHE"/jdk/*/lib/jvm; do
    if [[ -x $home/bin/javac && -f $home/release ]] && test "0$(jdk_release "$home")" "${2:--eq}" "$1"; then
      echo "$home"
      return
    fi
  done
  return 1
}

# As find_jdk, but installs conda-forge's build if there is none.
provide_jdk() {
  find_jdk "$1" || { conda_install "$CACHE/jdk/$1" "openjdk=$1" && find_jdk "$1"; }
}
