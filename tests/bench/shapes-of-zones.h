/* Defines the array SHAPES, out of ZONE(name), which times the rest of its block. C or C++. */
#pragma once

#include "shapes.h"

/* For a ZONE: declares a variable, whose address goes to `end`. */
#define UNTIL_BLOCK_ENDS(type, end) __attribute__((cleanup(end), unused)) type UNIQUE(__COUNTER__)
#define UNIQUE(id) JOIN(zone_, id)
#define JOIN(prefix, id) prefix##id

static __thread uint64_t seed = 1;

static inline unsigned random_below(unsigned end)
{
    seed = seed * UINT64_C(6364136223846793005) + 1;
    return (unsigned)((seed >> 32) * end >> 32);
}

/* Up to 512 turns, as often in each octave. */
static __attribute__((noinline)) void spin(void)
{
    for (unsigned turns = random_below(4U << random_below(8)); turns > 0; turns--)
        __asm__ volatile("");
}

/* clang-format off */
#define TEN(each, n) each(n##0) each(n##1) each(n##2) each(n##3) each(n##4) \
                     each(n##5) each(n##6) each(n##7) each(n##8) each(n##9)
#define HUNDRED(each, n) TEN(each, n##0) TEN(each, n##1) TEN(each, n##2) TEN(each, n##3) \
                         TEN(each, n##4) TEN(each, n##5) TEN(each, n##6) TEN(each, n##7) \
                         TEN(each, n##8) TEN(each, n##9)
#define FIVE_HUNDRED(each, n) HUNDRED(each, n##0) HUNDRED(each, n##1) HUNDRED(each, n##2) \
                              HUNDRED(each, n##3) HUNDRED(each, n##4)

#define EMPTY(n) { ZONE(#n); }
#define BUSY(n) { ZONE(#n); spin(); }
#define PAIR(n) { ZONE(#n); EMPTY(child) }
#define EMPTY_CASE(n) case n: EMPTY(n) break;
#define AROUND(n) { ZONE(#n); inside(); }
#define AROUND_CASE(n) case n: AROUND(n) break;

#define PASS(name) static __attribute__((noinline)) void name(void)
#define OUTER(name) static __attribute__((noinline)) void name(void (*inside)(void))

PASS(hundred) { HUNDRED(EMPTY, 1) }
PASS(hundred_busy) { HUNDRED(BUSY, 1) }
PASS(any_one) { switch (100 + random_below(100)) { HUNDRED(EMPTY_CASE, 1) } }
OUTER(in_each) { HUNDRED(AROUND, 2) }
OUTER(in_any_one) { switch (200 + random_below(100)) { HUNDRED(AROUND_CASE, 2) } }

#define SHAPE(name, zones_per_pass, ...) \
    static long name(long zones) \
    { \
        for (long passes = zones / (zones_per_pass); passes > 0; passes--) { \
            ZONE(#name); \
            __VA_ARGS__ \
        } \
        return zones - zones % (zones_per_pass); \
    }

SHAPE(nested, 4, PAIR(solve) EMPTY(draw))
SHAPE(children, 1001, FIVE_HUNDRED(EMPTY, 1) FIVE_HUNDRED(EMPTY, 2))
SHAPE(pairs, 1001, FIVE_HUNDRED(PAIR, 1))
SHAPE(paths, 10101, in_each(hundred);)
SHAPE(shuffled, 1001, for (int i = 0; i < 1000; i++) any_one();)
SHAPE(shuffled_paths, 1001, for (int i = 0; i < 500; i++) in_any_one(any_one);)
SHAPE(varied, 101, hundred_busy();)
SHAPE(varied_paths, 10101, in_each(hundred_busy);)
/* clang-format on */

const ShapeFunc SHAPES[SHAPE_COUNT] = {nested,   children,       pairs,  paths,
                                       shuffled, shuffled_paths, varied, varied_paths};
