#!/usr/bin/env bash
# A run that outlasts the queue's time limit: it saves, requeues itself and resumes.
#
#   sbatch long-run.sbatch pattern.mc 2^40
#
#SBATCH --cpus-per-task=2
#SBATCH --mem=8G
#SBATCH --time=4:00:00
#SBATCH --signal=B:USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append
set -uo pipefail
declare -r pattern=$1 generations=$2 name=run-$SLURM_JOB_ID

# Slurm sets its variables only for what was asked for in that way. Without them, lifequery goes by the job's cgroup.
lifequery run "$pattern" --gens "$generations" --threads "${SLURM_CPUS_PER_TASK:-1}" \
  ${SLURM_MEM_PER_NODE:+--memory "$((SLURM_MEM_PER_NODE * 9 / 10))M"} --checkpoint "$name.checkpoint.mc" \
  --samples 1000 --csv "$name.csv" --output "$name.mc" --progress=600 &
declare -ri run=$!

# Slurm's warning comes two minutes before the limit. SIGTERM makes lifequery save and exit 130.
trap 'kill -TERM $run; wait $run; status=$?; ((status == 130)) || exit $status; scontrol requeue "$SLURM_JOB_ID"' USR1
wait $run
