"""Makes a short text, measures it, and compares its last character."""

import sys


def main(rounds: int) -> int:
    total = 0
    for index in range(rounds):
        label = "item " + str(index)
        total += len(label)
        if label[-1] == "7":
            total += 1
    return total


print(main(int(sys.argv[1])))
