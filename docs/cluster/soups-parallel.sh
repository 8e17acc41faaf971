#!/usr/bin/env bash
# Searches soups in shards through GNU parallel, and merges them.
#
#   soups-parallel.sh SHARDS RESULT.json --seed ROOT --count N [FLAG...]
#   soups-parallel.sh SHARDS FINDS.txt rulespace PATTERN [FLAG...]
#
# A shard takes one core, so give as many shards as there are cores.
# To use other machines, which must see the same files, set PARALLEL="--sshloginfile nodes --workdir .".
# Run it again after a failure: each shard of soups goes on from its checkpoint.
set -euo pipefail
declare -r result=${2:?usage: soups-parallel.sh SHARDS RESULT.json --seed ROOT --count N [FLAG...]}
declare -ri shards=$1
shift 2
mkdir -p "$result.shards"

# The shards would overwrite each other's files, so only the merge writes any.
declare -a search=() merge=()
while (($#)); do
  case $1 in
    --finds | --csv) merge+=("$1" "$2") && shift ;;
    --finds=* | --csv=* | --json) merge+=("$1") ;;
    *) search+=("$1") ;;
  esac
  shift
done

# GNU parallel would expand {} inside a flag, so it gets whole commands on standard input.
for shard in $(seq "$shards"); do
  if [[ ${search[0]} == rulespace ]]; then
    printf '%q ' lifequery "${search[@]}" ${merge[@]+"${merge[@]}"} --threads 1 --shard "$shard/$shards"
    printf '>%q\n' "$result.shards/$shard.txt"
  else
    printf '%q ' lifequery soups "${search[@]}" --threads 1 --shard "$shard/$shards" --checkpoint "$result.shards/$shard.json"
    echo '>/dev/null'
  fi
done | PARALLEL_SHELL=bash parallel --halt soon,fail=1 --termseq TERM,10000,KILL,25 &
# Stopping this script stops the searches, which then save their checkpoints.
trap 'kill $!; wait; exit 130' INT TERM
wait $!
trap - INT TERM
if [[ ${search[0]} == rulespace ]]; then
  for shard in $(seq "$shards"); do cat "$result.shards/$shard.txt"; done >"$result"
else
  lifequery soups --merge "$result".shards/*.json --output "$result" ${merge[@]+"${merge[@]}"}
fi
