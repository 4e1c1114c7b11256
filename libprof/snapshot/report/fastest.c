#include "snapshot/report/fastest.h"

#include "snapshot/analysis/variant-labels.h"

#define MAX_KERNELS 2
#define LEAST_VARIANTS 4 /* fewer can be compared in the table */

static size_t count_variants(const ProfNode *kernel)
{
    size_t count = 0;
    PROF_FOR_EACH_CHILD (variant, kernel)
        count++;
    return count;
}

static bool comes_before(const ProfNode *a, const ProfNode *b)
{
    return a->time != b->time ? a->time > b->time : a->number < b->number;
}

/* Returns (nullable) the kernel with the most time after `last` (nullable). */
static const ProfNode *next_kernel(const ProfTree *by_name, const ProfNode *last)
{
    const ProfNode *next = NULL;
    PROF_FOR_EACH_CHILD (root, by_name->top)
        PROF_FOR_EACH_CHILD (kernel, root)
            if ((!last || comes_before(last, kernel)) && (!next || comes_before(kernel, next)) &&
                count_variants(kernel) >= LEAST_VARIANTS && prof_kernel_fastest_variant(kernel))
                next = kernel;
    return next;
}

bool prof_fastest_exists(const ProfTree *by_name)
{
    return next_kernel(by_name, NULL) != NULL;
}

void prof_fastest_write(const ProfTree *by_name, ProfPage *page)
{
    const ProfNode *kernel = NULL;
    for (int i = 0; i < MAX_KERNELS && (kernel = next_kernel(by_name, kernel)); i++) {
        const ProfNode *fastest = prof_kernel_fastest_variant(kernel);
        prof_page_wrap(page, "Fastest of %s variants of %s, mean %s: %s",
                       prof_page_format_count(count_variants(kernel)).text, prof_node_title(kernel),
                       prof_statistic_text(fastest, PROF_STAT_MEAN).text,
                       prof_variant_label(fastest));
    }
}
