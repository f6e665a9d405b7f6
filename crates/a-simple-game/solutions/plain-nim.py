"""Near miss: ignores how many stones a move may take."""
import sys

numbers = map(int, sys.stdin.read().split())
for _ in range(next(numbers)):
    heaps = 0
    for _ in range(next(numbers)):
        stones, _max_take = next(numbers), next(numbers)
        heaps ^= stones
    print("Yes" if heaps == 0 else "No")
