#!/bin/bash
# A Slurm job of Java ranks. docs/clusters.md gives the reasons.
#
#   module load openmpi openjdk      # one MPI only; gangway must be on PATH too
#   sbatch job.sh app.jar com.example.Solver input.txt
#
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=16
#SBATCH --cpus-per-task=2
#SBATCH --mem=64G
#SBATCH --time=1:00:00
set -euo pipefail

# The same as srun --mpi=. Open MPI takes pmix; MPICH and MVAPICH usually take pmi2.
export SLURM_MPI_TYPE=${SLURM_MPI_TYPE:-pmix}

# Each JVM gets its share of the node. A quarter stays free for buffers, MPI and the JVM itself.
heap=$((SLURM_MEM_PER_NODE * 3 / 4 / SLURM_NTASKS_PER_NODE))
sizes="-Xmx${heap}m -XX:ActiveProcessorCount=$SLURM_CPUS_PER_TASK -XX:+UseG1GC"
export JAVA_TOOL_OPTIONS="$sizes ${JAVA_TOOL_OPTIONS:-}"

# Since Slurm 22.05, srun does not always inherit --cpus-per-task.
ranks=(srun --cpus-per-task="$SLURM_CPUS_PER_TASK" --cpu-bind=cores --kill-on-bad-exit=1)

"${ranks[@]}" gangway doctor

status=0
"${ranks[@]}" java --enable-native-access=ALL-UNNAMED -cp "$(gangway classpath):$1" "${@:2}" || status=$?

# With GANGWAY_TRACE on the nodes' own disks, fetch the files while the job still has the nodes.
if [[ -n ${GANGWAY_TRACE:-} ]]; then
  mkdir -p "trace-$SLURM_JOB_ID"
  # shellcheck disable=SC2016  # Each node's shell expands it.
  srun --mpi=none --ntasks="$SLURM_JOB_NUM_NODES" --ntasks-per-node=1 \
    sh -c 'cp -r "$GANGWAY_TRACE" "trace-$SLURM_JOB_ID/$SLURMD_NODENAME"'
fi
exit "$status"
