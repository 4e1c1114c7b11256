/* Keeps the items with the largest values of all that are offered, largest first. */
#pragma once

#include <stddef.h>

#define PROF_RANKING_ROOM 120

/* Starts as zeroes but for `most`, which is at most PROF_RANKING_ROOM. */
typedef struct {
    struct {
        const void *item;
        double value;
    } all[PROF_RANKING_ROOM];
    size_t count, most, offered;
} ProfRanking;

static inline void prof_ranking_offer(ProfRanking *ranking, const void *item, double value)
{
    ranking->offered++;
    size_t at = ranking->count < ranking->most ? ranking->count++ : ranking->most;
    for (; at > 0 && ranking->all[at - 1].value < value; at--)
        if (at < ranking->most)
            ranking->all[at] = ranking->all[at - 1];
    if (at < ranking->most) {
        ranking->all[at].item = item;
        ranking->all[at].value = value;
    }
}
