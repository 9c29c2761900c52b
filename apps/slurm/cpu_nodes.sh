#!/bin/bash
# sbatch cpu_nodes.sh PROGRAM CONFIG [key=value ...]
# For nodes of 128 cores in 8 NUMA domains: one rank a domain, one thread a core. Not yet run under Slurm.
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=8
#SBATCH --cpus-per-task=16
#SBATCH --hint=nomultithread
#SBATCH --exclusive
#SBATCH --time=12:00:00
# Five minutes before the end, every rank is told to write a checkpoint and stop.
#SBATCH --signal=USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append
set -u

export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK OMP_PLACES=cores OMP_PROC_BIND=close

# Some versions of srun do not inherit --cpus-per-task.
srun --cpus-per-task="$SLURM_CPUS_PER_TASK" --cpu-bind=cores --distribution=block:block "$@" io.continue=true
status=$?

# 75: stopped with a checkpoint, from which the next turn resumes.
if ((status == 75)); then
  exec scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
