"""Builds one long text, a word at a time."""

import sys


def main(rounds: int) -> int:
    text = ""
    for _ in range(rounds):
        text += "word "
    return len(text)


print(main(int(sys.argv[1])))
