#!/bin/sh
#SBATCH --job-name=montbench
#SBATCH --array=1-1
#SBATCH --cpus-per-task=2
#SBATCH --mem=16G
#SBATCH --time=08:00:00
# Usage, in this folder and with the tool on PATH: sbatch slurm.sh
cd "$SLURM_SUBMIT_DIR" || exit
[ -f runs.txt ] || { echo "Run sbatch in the folder of slurm.sh." >&2; exit 2; }
awk -v task="$SLURM_ARRAY_TASK_ID" '(NR - 1) % 1000 + 1 == task' runs.txt |
  xargs -n 1 sh -c 'if [ -e "$0/finished" ] || sh "$0/run.sh"; then echo "$0: done"; else echo "$0: failed; see its console.log"; exit 1; fi' || exit 1
