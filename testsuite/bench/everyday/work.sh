# shellcheck shell=bash
# Counts and edits made-up file names, with no other process.
declare -A counts
seed=1 length=0
note() {
    local stem=${1%.*}
    counts[${stem:0:2}]=$((${counts[${stem:0:2}]:-0} + 1))
    case $1 in
        *[a-f].c) length=$((length + ${#stem})) ;;
        *) stem=${stem//1/one} && length=$((length + ${#stem})) ;;
    esac
}
for ((i = 0; i < 5000; i++)); do
    seed=$((seed * 75 % 65537))
    printf -v name '%x.c' "$seed"
    note "$name"
done
echo "${#counts[@]} $length"
