# shellcheck shell=bash
# A sieve, and made-up options taken apart.
limit=6000 primes=() struck=()
for ((n = 2; n < limit; n++)); do
    [[ -z ${struck[n]} ]] || continue
    primes+=("$n")
    for ((m = n * n; m < limit; m += n)); do struck[m]=1; done
done
total=0
for prime in "${primes[@]}"; do
    [[ --size-$prime=k$((prime % 7)) =~ ^--([a-z]+)-([0-9]+)=k(.)$ ]] && total=$((total + BASH_REMATCH[2] * BASH_REMATCH[3]))
done
echo "${#primes[@]} $total"
