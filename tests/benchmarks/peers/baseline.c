/* The speed baseline: the standard tree against the random hunter, written by hand for this one
 * matchup, one game at a time, with nothing recorded. Rules: docs/rules.md.
 *
 *   cc -O3 -march=native baseline.c -o baseline && ./baseline GRID GAMES
 *
 * Prints turns per CPU-second and the mean number of turns. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MAX_TURNS = 1000 };

static inline uint64_t splitmix(uint64_t *state) {
    uint64_t z = *state += 0x9e3779b97f4a7c15ULL;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9ULL;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebULL;
    return z ^ (z >> 31);
}

static inline int below(uint32_t random, uint32_t n) { return ((uint64_t)random * n) >> 32; }

/* Step to a random neighbour inside the grid, without a branch. */
static inline void search(int *x, int *y, int n, uint32_t random) {
    int west = *x > 0, east = west + (*x < n - 1), north = east + (*y > 0), south = north + (*y < n - 1);
    int k = below(random, south);
    *x += (k < east) - 2 * (k < west);
    *y += 1 + (k < east) - 2 * (k < north);
}

static int play(uint64_t game, int n) {
    uint64_t state = splitmix(&game), random = splitmix(&state);
    int w = below(random, n * n), h = below(random >> 32, n * n - 1);
    h += h >= w;
    int wx = w % n, wy = w / n, hx = h % n, hy = h / n;
    for (int turn = 1; turn <= MAX_TURNS; turn++) {
        random = splitmix(&state);
        if (wx == hx || wy == hy) {
            if (wx == hx && wy == hy) return turn;
            wx += (hx > wx) - (hx < wx);
            wy += (hy > wy) - (hy < wy);
        } else {
            search(&wx, &wy, n, random);
        }
        if (wx != hx || wy != hy) search(&hx, &hy, n, random >> 32);
    }
    return MAX_TURNS;
}

int main(int argc, char **argv) {
    if (argc != 3) return fputs("usage: baseline GRID GAMES\n", stderr), 2;
    int n = atoi(argv[1]);
    long games = atol(argv[2]), turns = 0;
    clock_t began = clock();
    for (long game = 0; game < games; game++) turns += play(game, n);
    printf("%.0f %.4f\n", turns / ((double)(clock() - began) / CLOCKS_PER_SEC), (double)turns / games);
}
