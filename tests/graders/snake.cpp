// A right solution, for the graders' tools to compile and run.
#include <cstdio>
#include <deque>
#include <utility>

enum Square { EMPTY, APPLE, BODY };
Square board[102][102];
char turn_at[10001];

int main() {
    int size, count, row, col;
    if (scanf("%d %d", &size, &count) != 2) return 1;
    while (count-- && scanf("%d %d", &row, &col) == 2) board[row][col] = APPLE;
    if (scanf("%d", &count) != 1) return 1;
    for (int second; count-- && scanf("%d", &second) == 1;) {
        if (scanf(" %c", &turn_at[second]) != 1) return 1;
    }

    const int down[] = {0, 1, 0, -1}, right[] = {1, 0, -1, 0};
    std::deque<std::pair<int, int>> snake{{1, 1}};
    board[1][1] = BODY;
    for (int second = 1, heading = 0;; second++) {
        row = snake.back().first + down[heading];
        col = snake.back().second + right[heading];
        if (row < 1 || row > size || col < 1 || col > size || board[row][col] == BODY) {
            printf("%d\n", second);
            return 0;
        }
        if (board[row][col] == EMPTY) {
            board[snake.front().first][snake.front().second] = EMPTY;
            snake.pop_front();
        }
        board[row][col] = BODY;
        snake.emplace_back(row, col);
        if (turn_at[second]) heading = (heading + (turn_at[second] == 'D' ? 1 : 3)) % 4;
    }
}
