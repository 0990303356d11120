#include <stdio.h>
#include <string.h>

int hand[64], waste[64], next[128];

int main(void) {
    int suits;
    while (scanf("%d", &suits) == 1 && suits) {
        int n = 10 * suits, placed = 0, moved = 1;
        for (int i = 0; i < n; i++) {
            int value;
            char suit;
            scanf("%d %c", &value, &suit);
            hand[i] = 16 * suit + (value > 7 ? value - 3 : value - 1);
        }
        memset(next, 0, sizeof next);
        for (int pass = 0; moved && n; pass++) {
            int top = 0;
            moved = 0;
            for (int i = 0; i < n; i += 2) {
                waste[top++] = hand[i];
                if (i + 1 < n) waste[top++] = hand[i + 1];
                while (top && waste[top - 1] % 16 == next[waste[top - 1] / 16]) {
                    next[waste[--top] / 16]++;
                    moved = ++placed;
                }
            }
            for (n = 0; n < top; n++) hand[n] = waste[n];
        }
        puts(placed == 10 * suits ? "GANA" : "PIERDE");
    }
}
