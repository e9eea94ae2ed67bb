"""Integer arithmetic and a branch."""

import sys


def main(rounds: int) -> int:
    total = 0
    for index in range(rounds):
        total += index * 7
        if total > index:
            total //= 7
    return total


print(main(int(sys.argv[1])))
