// A right solution. Tests add their own code after the opening of `main`.
#include <stdio.h>

static char apple[102][102], turn_at[10001];
static int entered_at[102][102];

int main(void) {
    int size, count, row, col, second;
    if (scanf("%d %d", &size, &count) != 2) return 1;
    while (count-- && scanf("%d %d", &row, &col) == 2) apple[row][col] = 1;
    if (scanf("%d", &count) != 1) return 1;
    while (count-- && scanf("%d", &second) == 1 && scanf(" %c", &turn_at[second]) == 1) {}

    const int down[] = {0, 1, 0, -1}, right[] = {1, 0, -1, 0};
    int heading = 0, length = 1;
    row = col = entered_at[1][1] = 1;
    for (second = 1;; second++) {
        row += down[heading];
        col += right[heading];
        if (row < 1 || row > size || col < 1 || col > size) break;
        if (entered_at[row][col] > second - length) break;
        entered_at[row][col] = second + 1;
        length += apple[row][col];
        apple[row][col] = 0;
        if (second <= 10000 && turn_at[second]) heading = (heading + (turn_at[second] == 'D' ? 1 : 3)) % 4;
    }
    printf("%d\n", second);
    return 0;
}
