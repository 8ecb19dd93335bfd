/* The nearest name to a misspelt one, by edit distance. */
#include "proto/base/suggest.h"

#include <ctype.h>
#include <string.h>

enum {
    LONGEST_NAME = 40
};

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Letters added, dropped, changed or swapped with a neighbour, without regard to case. */
static size_t edit_distance(bytes a, bytes b)
{
    size_t costs[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t i = 0; i <= a.size; i++) {
        for (size_t j = 0; j <= b.size; j++) {
            if (i == 0 || j == 0) {
                costs[i][j] = i + j;
                continue;
            }
            bool differ =
                tolower((unsigned char)a.data[i - 1]) != tolower((unsigned char)b.data[j - 1]);
            size_t cost = least(costs[i - 1][j], costs[i][j - 1]) + 1;
            cost = least(cost, costs[i - 1][j - 1] + differ);
            if (i > 1 && j > 1 && a.data[i - 1] == b.data[j - 2] &&
                a.data[i - 2] == b.data[j - 1]) {
                cost = least(cost, costs[i - 2][j - 2] + 1);
            }
            costs[i][j] = cost;
        }
    }
    return costs[a.size][b.size];
}

void suggest(suggestion *similar, const char *candidate)
{
    bytes typed = similar->typed;
    bytes name = bytes_of(candidate);
    if (typed.size > LONGEST_NAME || name.size > LONGEST_NAME) {
        return;
    }
    size_t distance = edit_distance(typed, name);
    bool abbreviates = typed.size >= 3 && memmem(name.data, name.size, typed.data, typed.size);
    bool is_close = abbreviates || distance <= (typed.size + 1) / 3;
    if (is_close && (!similar->nearest || distance < similar->distance)) {
        similar->nearest = candidate;
        similar->distance = distance;
    }
}
