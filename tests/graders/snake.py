"""A right solution, for the graders' tools to run."""

import sys
from collections import deque


def end_second(tokens: list[str]) -> int:
    words = iter(tokens)
    size = int(next(words))
    apples = {(int(next(words)), int(next(words))) for _ in range(int(next(words)))}
    turns = {int(next(words)): next(words) for _ in range(int(next(words)))}

    snake = deque([(1, 1)])
    down, right, second = 0, 1, 0
    while True:
        second += 1
        head = (snake[-1][0] + down, snake[-1][1] + right)
        if head in snake or min(head) < 1 or max(head) > size:
            return second
        snake.append(head)
        if head in apples:
            apples.remove(head)
        else:
            snake.popleft()
        if second in turns:
            down, right = (right, -down) if turns[second] == "D" else (-right, down)


print(end_second(sys.stdin.read().split()))
