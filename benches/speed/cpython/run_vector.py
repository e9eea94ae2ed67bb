"""Fills a list, sums it by index, and empties it again."""

import sys


def main(rounds: int) -> int:
    length, total = 1000, 0
    values: list[int] = []
    for _ in range(0, rounds, length):
        for index in range(length):
            values.append(index)  # noqa: PERF402 - the twin pushes one at a time
        for index in range(length):
            total += values[index]
        for _ in range(length):
            total += values.pop()
    return total


print(main(int(sys.argv[1])))
