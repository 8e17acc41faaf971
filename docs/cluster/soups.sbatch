#!/usr/bin/env bash
# Searches one shard of soups for each task of a job array. Merge when all have ended, or at any time before:
#
#   job=$(sbatch --parsable --array=1-16 soups.sbatch 16 shards --seed k_mine --count 1e10)
#   sbatch --dependency=afterok:$job --wrap 'lifequery soups --merge shards/*.json --output all.json'
#
# The first argument is the number of shards. A task that is requeued or submitted again goes on from its checkpoint.
# Give --finds and --csv to the merge, since the tasks would overwrite each other's files.
#
# It shards a search of rules too. Each task then writes its finds to FOLDER/TASK.txt, and starts afresh if it is requeued:
#
#   sbatch --array=1-16 soups.sbatch 16 finds rulespace r-pentomino --match 4 --count 1e10
#
#SBATCH --cpus-per-task=8
#SBATCH --mem=2G
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail
declare -r folder=${2:?usage: sbatch --array=1-SHARDS soups.sbatch SHARDS FOLDER --seed ROOT --count N [FLAG...]}
declare -ri shards=$1
shift 2
mkdir -p "$folder"

# Slurm sets its variables only for what was asked for in that way. Without them, lifequery goes by the job's cgroup.
declare -ra share=(--shard "$SLURM_ARRAY_TASK_ID/$shards" --threads "${SLURM_CPUS_PER_TASK:-1}" --progress=600
  ${SLURM_MEM_PER_NODE:+--memory "${SLURM_MEM_PER_NODE}M"})

# With exec, Slurm's SIGTERM reaches lifequery, which then saves the checkpoint.
if [[ $1 == rulespace ]]; then
  exec lifequery "$@" "${share[@]}" >"$folder/$SLURM_ARRAY_TASK_ID.txt"
fi
exec lifequery soups "$@" "${share[@]}" --checkpoint "$folder/$SLURM_ARRAY_TASK_ID.json"
