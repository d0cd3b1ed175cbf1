# shellcheck shell=bash
# The code that people write first, on Open MPI's UCX layer over shared memory.
ratio_legend "Ordinary code on Open MPI's UCX layer"
if has_ucx_layer; then
  use_ucx
  # Its last rows show what the thread level that this layer needs costs a C program.
  # shellcheck source=/dev/null
  (source "$ROOT/benchmarks/suites/core.sh") | sed '/^legend\t/d'
fi
