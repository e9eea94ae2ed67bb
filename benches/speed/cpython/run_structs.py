"""Makes a dictionary of three fields, and reads them back."""

import sys


def main(rounds: int) -> int:
    total = 0
    for index in range(rounds):
        point = {"x": index, "y": 3, "z": 4}
        total = total + point["x"] + point["y"] - point["z"]
    return total


print(main(int(sys.argv[1])))
