/* Plots the live bytes of each of Kokkos's memory spaces, as a counter. */
#pragma once

#include <stdint.h>

/* Kokkos passes it by value. A name of the full length has no NUL. */
typedef struct {
    char name[64];
} ProfKokkosSpace;

/* Needs a connected adapter. */
void prof_kokkos_count_memory(const ProfKokkosSpace *space, int64_t change);
