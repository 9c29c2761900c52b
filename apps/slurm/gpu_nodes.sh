#!/bin/bash
# sbatch gpu_nodes.sh PROGRAM CONFIG [key=value ...]
# For nodes of 4 GPUs and 64 cores: one rank a GPU. Not yet run under Slurm.
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --cpus-per-task=16
#SBATCH --hint=nomultithread
#SBATCH --time=12:00:00
# Five minutes before the end, every rank is told to write a checkpoint and stop.
#SBATCH --signal=USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append
set -u

# The host only launches kernels. A rank still gets a quarter of the cores, which spreads the ranks over the sockets.
export OMP_NUM_THREADS=1

# Each rank sees all of its node's GPUs, so that MPI can copy between them, and takes number SLURM_LOCALID.
srun --cpus-per-task="$SLURM_CPUS_PER_TASK" --cpu-bind=cores --distribution=block:block --gpu-bind=none \
  "$@" io.continue=true
status=$?

# 75: stopped with a checkpoint, from which the next turn resumes.
if ((status == 75)); then
  exec scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
