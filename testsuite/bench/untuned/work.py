"""Shortest paths on a made-up grid, written as JSON and read back."""

import heapq
import json

SIDE = 110
cost = {(x, y): (x * 73 + y * 151) % 17 + 1 for x in range(SIDE) for y in range(SIDE)}
best, queue = {}, [(0, (0, 0))]
while queue:
    total, place = heapq.heappop(queue)
    if place not in best:
        best[place] = total
        x, y = place
        for near in (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1):
            if near in cost:
                heapq.heappush(queue, (total + cost[near], near))
text = json.dumps([{"place": place, "total": total} for place, total in best.items()])
print(len(text), max(row["total"] for row in json.loads(text)))
