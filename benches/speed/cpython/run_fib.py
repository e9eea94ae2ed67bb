"""The doubly recursive Fibonacci function."""

import sys


def fib(n: int) -> int:
    if n < 2:
        return n
    return fib(n - 1) + fib(n - 2)


def main(rounds: int) -> int:
    argument, fewer, calls = 1, 1, 1
    while calls < rounds:
        argument, fewer, calls = argument + 1, calls, fewer + calls + 1
    return fib(argument)


print(main(int(sys.argv[1])))
