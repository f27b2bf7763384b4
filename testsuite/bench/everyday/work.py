"""Counts, sorts and searches made-up words."""

import re

seed, words = 1, []
for _ in range(30000):
    seed = seed * 48271 % 2147483647
    words.append(f"{seed % 9973:x}-{seed % 31}")
counts = {}
for word in words:
    counts[word[:3]] = counts.get(word[:3], 0) + 1
ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))


def paths(rows, columns):
    return 1 if not rows or not columns else paths(rows - 1, columns) + paths(rows, columns - 1)


print(ranked[:3], len(re.findall(r"[a-f]+\d-1\d", " ".join(sorted(words)))), paths(10, 10))
