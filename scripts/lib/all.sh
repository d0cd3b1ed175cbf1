# shellcheck shell=bash
# Loads the functions that install, build and launch.

library=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
source "$library/common.sh"
source "$library/install.sh"
source "$library/arm.sh"
source "$library/jdk.sh"
source "$library/mpi.sh"
unset library
