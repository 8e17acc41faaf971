#!/usr/bin/env bash
# Imports one shard for each task of a job array. Merge when all have ended:
#
#   job=$(sbatch --parsable --array=1-16 import.sbatch 16 shards patterns.zip)
#   sbatch --dependency=afterok:$job --wrap 'lifequery library merge shards/*.db --db all.db'
#
# The first argument is the number of shards. To repeat a task that failed, change only --array, as in --array=7.
#
#SBATCH --cpus-per-task=1
#SBATCH --mem=2G
#SBATCH --requeue
set -euo pipefail
declare -ri shards=$1
declare -r folder=$2
shift 2

# Slurm sets its variables only for what was asked for in that way. Without them, lifequery goes by the job's cgroup.
lifequery library import "$@" --timeout 10 --jobs "${SLURM_CPUS_PER_TASK:-1}" ${SLURM_MEM_PER_NODE:+--memory "${SLURM_MEM_PER_NODE}M"} \
  --shard "$SLURM_ARRAY_TASK_ID/$shards" --db "$folder/$SLURM_ARRAY_TASK_ID.db"
