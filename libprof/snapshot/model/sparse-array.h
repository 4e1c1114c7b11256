/* An array that takes memory only for the pages that are written to. Elements never move, and
 * start as zeroes. Every call is given the size of one element. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define PROF_SPARSE_PAGE 64

/* Starts as zeroes. */
typedef struct {
    char **pages;
    uint32_t page_count;
} ProfSparseArray;

/* NULL if nothing near `index` has been written to. */
static inline void *prof_sparse_array_find(const ProfSparseArray *array, uint32_t index,
                                           size_t size)
{
    uint32_t number = index / PROF_SPARSE_PAGE;
    char *page = number < array->page_count ? array->pages[number] : NULL;
    return page ? page + index % PROF_SPARSE_PAGE * size : NULL;
}

/* Returns the element for writing, and allocates its page if need be. NULL if memory ran out. */
void *prof_sparse_array_obtain(ProfSparseArray *array, uint32_t index, size_t size);

/* `clear_element` (nullable) is called for every element of every page, written to or not. */
void prof_sparse_array_clear(ProfSparseArray *array, size_t size, void (*clear_element)(void *));
