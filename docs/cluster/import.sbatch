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

lifequery library import "$@" --timeout 10 --jobs "$SLURM_CPUS_PER_TASK" --memory "${SLURM_MEM_PER_NODE}M" \
  --shard "$SLURM_ARRAY_TASK_ID/$shards" --db "$folder/$SLURM_ARRAY_TASK_ID.db"
