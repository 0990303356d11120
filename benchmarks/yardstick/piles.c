/* The yardstick's game as a library, to set against judge_array. It checks nothing. */
#define main unused_main
#include "scalar.c"

/* `decks` holds 40 cards a deal, already in the yardstick's own coding. */
void play_all(const uint8_t *decks, size_t deals, uint8_t *won) {
    for (size_t deal = 0; deal < deals; deal++) {
        uint8_t cards[41] = {BOTTOM};
        memcpy(cards + 1, decks + 40 * deal, 40);
        won[deal] = wins(cards + 1, 40);
    }
}
