#pragma once

#include <stdint.h>

/* FNV-1a. */
static inline uint32_t prof_hash_text(const char *text)
{
    uint32_t hash = 2166136261U;
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * 16777619U;
    return hash;
}

/* Spreads two numbers, such as aligned offsets, over all 32 bits. */
static inline uint32_t prof_hash_pair(uint32_t a, uint32_t b)
{
    const uint64_t golden_ratio = UINT64_C(0x9E3779B97F4A7C15);
    uint64_t mixed = ((uint64_t)a << 32 | b) * golden_ratio;
    return (uint32_t)((mixed ^ mixed >> 32) * golden_ratio >> 32);
}
