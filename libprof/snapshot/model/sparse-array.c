#include "snapshot/model/sparse-array.h"

#include <stdlib.h>
#include <string.h>

void *prof_sparse_array_obtain(ProfSparseArray *array, uint32_t index, size_t size)
{
    uint32_t number = index / PROF_SPARSE_PAGE;
    if (number >= array->page_count) {
        uint32_t count = 2 * number + 1;
        char **pages = reallocarray(array->pages, count, sizeof *pages);
        if (!pages)
            return NULL;
        memset(pages + array->page_count, 0, (count - array->page_count) * sizeof *pages);
        *array = (ProfSparseArray){pages, count};
    }
    if (!array->pages[number])
        array->pages[number] = calloc(PROF_SPARSE_PAGE, size);
    return prof_sparse_array_find(array, index, size);
}

void prof_sparse_array_clear(ProfSparseArray *array, size_t size, void (*clear_element)(void *))
{
    for (uint32_t number = 0; number < array->page_count; number++) {
        char *page = array->pages[number];
        for (size_t i = 0; page && clear_element && i < PROF_SPARSE_PAGE; i++)
            clear_element(page + i * size);
        free(page);
    }
    free(array->pages);
    *array = (ProfSparseArray){0};
}
