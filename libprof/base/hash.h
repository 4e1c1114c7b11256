/* Small hash functions, for tables and for telling things apart. None is cryptographic. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* FNV-1a. */
static inline uint32_t prof_hash_text(const char *text)
{
    uint32_t hash = 2166136261U;
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * 16777619U;
    return hash;
}

#define PROF_HASH_START UINT64_C(14695981039346656037)

/* FNV-1a in 64 bits, continued from `hash`, for when a hash stands in for the bytes. */
static inline uint64_t prof_hash_bytes(uint64_t hash, const void *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(1099511628211);
    return hash;
}

/* Continues a hash with a whole number at once. */
static inline uint64_t prof_hash_word(uint64_t hash, uint64_t word)
{
    const uint64_t golden_ratio = UINT64_C(0x9E3779B97F4A7C15);
    uint64_t mixed = (hash ^ word) * golden_ratio;
    return (mixed ^ mixed >> 32) * golden_ratio;
}

/* Spreads two numbers, such as aligned offsets, over all 32 bits. */
static inline uint32_t prof_hash_pair(uint32_t a, uint32_t b)
{
    return (uint32_t)(prof_hash_word((uint64_t)a << 32, b) >> 32);
}

/* The quickest: one multiplication, for a table with 2^`bits` places. */
static inline uint32_t prof_hash_to_bits(uint64_t word, unsigned bits)
{
    return (uint32_t)(word * UINT64_C(0x9E3779B97F4A7C15) >> (64 - bits));
}

static inline uint32_t prof_hash_pointer(const void *pointer)
{
    return (uint32_t)(prof_hash_word(0, (uintptr_t)pointer) >> 32);
}
