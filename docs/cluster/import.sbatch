#!/usr/bin/env bash
# Imports one shard for each task of a job array. Merge when all have ended:
#
#   job=$(sbatch --parsable --array=1-16 import.sbatch shards patterns.zip)
#   sbatch --dependency=afterok:$job --wrap 'lifequery library merge shards/*.db --db all.db'
#
#SBATCH --cpus-per-task=1
#SBATCH --mem=2G
#SBATCH --requeue
set -euo pipefail
declare -r folder=$1
shift

lifequery library import "$@" --timeout 10 --jobs "$SLURM_CPUS_PER_TASK" --memory "${SLURM_MEM_PER_NODE}M" \
  --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_MAX" --db "$folder/$SLURM_ARRAY_TASK_ID.db"
