#!/usr/bin/env bash
# Takes the arguments of MPJ Express's launcher, and starts the job with gangway run.
set -euo pipefail

usage='Usage: mpjrun.sh [-np N] [-cp PATH] [-wdir FOLDER] [JVM OPTION...] {CLASS | -jar FILE} [ARG...]'
gangway=$(dirname "$(readlink -f -- "$0")")/gangway
ranks=$(nproc)
path=.:$PWD${CLASSPATH:+:$CLASSPATH}
folder=.
options=()
program=()

while (($#)); do
  word=$1
  shift
  # As in MPJ Express, these count after the program too, where settings of IDEs often have them.
  case $word in
    -np | -cp | -classpath | -wdir | -dev | -dport | -psl | -mxboardnum | -machinesfile) ;;
    *) ((${#program[@]} == 0)) || { program+=("$word") && continue; } ;;
  esac
  case $word in
    -np | -cp | -classpath | -wdir | -dev | -dport | -psl | -mxboardnum | -machinesfile | -jar | -debug)
      (($#)) || { echo "mpjrun.sh: $word needs a value. $usage" >&2 && exit 2; }
      value=$1
      shift
      ;;
  esac
  case $word in
    -np) ranks=$value ;;
    -cp | -classpath) path=$value:$path ;;
    -wdir) folder=$value ;;
    -jar) [[ -f $value ]] && program=("$(realpath -s -- "$value")") || program=("$value") ;;
    -debug) options+=(--debug 0) ;;
    -machinesfile) echo "mpjrun.sh: ignoring $value. For several hosts, use Slurm or gangway run -L." >&2 ;;
    -dev | -dport | -psl | -mxboardnum | -src | -profile) ;;
    -h | -help | --help) echo "$usage" && exit ;;
    -*) options+=(-J "$word") ;;
    *) program=("$word") ;;
  esac
done
((${#program[@]})) || { echo "mpjrun.sh: name a class or a jar. $usage" >&2 && exit 2; }

cd -- "$folder"
exec "$gangway" run --mpj -n "$ranks" -cp "$path" "${options[@]}" "${program[@]}"
