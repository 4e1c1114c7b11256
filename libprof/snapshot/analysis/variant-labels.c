#include "snapshot/analysis/variant-labels.h"

#include "snapshot/analysis/settings.h"
#include "snapshot/text/variant-fields.h"

#include <stdlib.h>
#include <string.h>

static const ProfNode *node_of(const ProfDistinction *entry)
{
    return entry->item;
}

static const ProfVariantLabel *label_of(const ProfNode *variant)
{
    static const ProfVariantLabel none;
    const ProfVariantLabel *label =
        prof_sparse_array_find(&prof_node_tree(variant)->labels, variant->number, sizeof *label);
    return label ? label : &none;
}

static ProfVariantLabel *edit_label(const ProfNode *variant)
{
    return prof_sparse_array_obtain(&prof_node_tree(variant)->labels, variant->number,
                                    sizeof(ProfVariantLabel));
}

/* The parts of a variant's name. Any of them may be empty. */
typedef ProfSlice (*PartFunc)(const ProfNode *variant);

static ProfSlice function_of(const ProfNode *variant)
{
    return (ProfSlice){variant->name, strcspn(variant->name, " ")};
}

static ProfSlice build_of(const ProfNode *variant)
{
    const char *space = strstr(variant->name, " build=");
    return space ? (ProfSlice){space + 1, strlen(space + 1)}
                 : (ProfSlice){variant->name + strlen(variant->name), 0};
}

static ProfSlice sizes_of(const ProfNode *variant)
{
    const char *start = variant->name + function_of(variant).length, *end = build_of(variant).start;
    start += *start == ' ';
    end -= *end != '\0';
    return (ProfSlice){start, end > start ? (size_t)(end - start) : 0};
}

static bool are_equal(ProfSlice a, ProfSlice b)
{
    return a.length == b.length && memcmp(a.start, b.start, a.length) == 0;
}

static bool append(ProfDistinction *entry, ProfSlice part)
{
    size_t length = strlen(entry->text);
    char *longer = realloc(entry->text, length + part.length + 2);
    if (!longer)
        return false;
    entry->text = longer;
    if (length > 0 && part.length > 0)
        longer[length++] = ' ';
    *(char *)mempcpy(longer + length, part.start, part.length) = '\0';
    return true;
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(((const ProfDistinction *)a)->text, ((const ProfDistinction *)b)->text);
}

/* Adds a part to the texts that are alike, if it differs among them. If `fills_blanks`, it also
 * adds it to any that is empty. */
static bool tell_apart(ProfDistinction *all, size_t count, PartFunc part_of, bool fills_blanks)
{
    qsort(all, count, sizeof *all, compare_texts);
    bool ok = true;
    for (size_t from = 0, to; from < count; from = to) {
        bool is_needed = fills_blanks && !*all[from].text;
        ProfSlice first = part_of(node_of(&all[from]));
        for (to = from + 1; to < count && compare_texts(&all[from], &all[to]) == 0; to++)
            is_needed = is_needed || !are_equal(first, part_of(node_of(&all[to])));
        for (size_t i = from; ok && is_needed && i < to; i++)
            ok = append(&all[i], part_of(node_of(&all[i])));
    }
    return ok;
}

/* The program may have given one name to several functions. */
static bool label_kernel(ProfDistinction *all, size_t count)
{
    bool ok = prof_settings_distinguish(all, count) && tell_apart(all, count, function_of, false);
    for (size_t i = 0; ok && i < count; i++) {
        ProfVariantLabel *label = edit_label(node_of(&all[i]));
        if ((ok = label != NULL))
            label->settings_length = (uint32_t)strlen(all[i].text);
    }
    ok = ok && tell_apart(all, count, sizes_of, true) && tell_apart(all, count, build_of, true);
    for (size_t i = 0; i < count; i++) {
        if (ok && *all[i].text)
            edit_label(node_of(&all[i]))->text = all[i].text;
        else
            free(all[i].text);
    }
    return ok;
}

static int compare_kernels(const ProfNode *first, const ProfNode *second)
{
    if (first->root != second->root)
        return first->root->number < second->root->number ? -1 : 1;
    return first->parent == second->parent ? 0 : strcmp(first->parent->name, second->parent->name);
}

static int compare_entries(const void *a, const void *b)
{
    const ProfNode *first = node_of(a), *second = node_of(b);
    int by_kernel = compare_kernels(first, second);
    return by_kernel ? by_kernel
                     : (first->number > second->number) - (first->number < second->number);
}

/* "(other)" is many variants, so it takes no part. */
static bool is_one_variant(const ProfNode *node)
{
    return node->kind == PROF_KIND_VARIANT && strcmp(node->name, PROF_OTHER) != 0;
}

static bool mark_fastest(const ProfNode *kernel)
{
    const ProfNode *fastest = NULL;
    bool has_several_builds = false;
    PROF_FOR_EACH_CHILD (variant, kernel) {
        if (!is_one_variant(variant) || variant->figures->count == 0)
            continue;
        has_several_builds |= fastest && !are_equal(build_of(variant), build_of(fastest));
        if (!fastest || prof_figures_mean(variant->figures) < prof_figures_mean(fastest->figures))
            fastest = variant;
    }
    ProfVariantLabel *label = has_several_builds ? edit_label(fastest) : NULL;
    if (label)
        label->is_fastest = true;
    return label || !has_several_builds;
}

bool prof_variants_label(ProfTree *tree)
{
    if (tree->labels.page_count > 0)
        return true;
    size_t count = 0;
    bool ok = true;
    for (const ProfNode *node = tree->top; (node = prof_node_next(node));) {
        count += is_one_variant(node);
        if (node->kind == PROF_KIND_KERNEL && !tree->metric)
            ok = ok && mark_fastest(node);
    }
    ProfDistinction *all = ok && count > 0 ? calloc(count, sizeof *all) : NULL, *next = all;
    if (!all)
        return ok && count == 0;
    for (const ProfNode *node = tree->top; (node = prof_node_next(node));)
        if (is_one_variant(node))
            *next++ = (ProfDistinction){prof_node_fields(node).description, NULL, (void *)node};
    qsort(all, count, sizeof *all, compare_entries);
    for (size_t from = 0, to = 0; ok && from < count; from = to) {
        while (to < count && compare_kernels(node_of(&all[from]), node_of(&all[to])) == 0)
            to++;
        ok = label_kernel(all + from, to - from);
    }
    free(all);
    return ok;
}

const char *prof_variant_label(const ProfNode *variant)
{
    return label_of(variant)->text ? label_of(variant)->text : variant->name;
}

size_t prof_variant_settings_length(const ProfNode *variant)
{
    return label_of(variant)->text ? label_of(variant)->settings_length : 0;
}

bool prof_variant_is_fastest(const ProfNode *variant)
{
    return label_of(variant)->is_fastest;
}

const ProfNode *prof_kernel_fastest_variant(const ProfNode *kernel)
{
    PROF_FOR_EACH_CHILD (variant, kernel)
        if (prof_variant_is_fastest(variant))
            return variant;
    return NULL;
}

const char *prof_node_title(const ProfNode *node)
{
    return node->kind == PROF_KIND_VARIANT
               ? prof_variant_label(node)
               : prof_kernel_title(node->name, prof_node_fields(node).description);
}

static bool index_titles(ProfTree *titles, const ProfNode *from)
{
    PROF_FOR_EACH_CHILD (node, from) {
        bool has_title = node->kind == PROF_KIND_KERNEL && prof_node_title(node) != node->name;
        ProfNode *entry =
            has_title ? prof_tree_child(titles, titles->top, node->kind, node->name) : NULL;
        ProfNodeFields fields = {.description = prof_node_fields(node).description};
        if (has_title && !(entry && prof_node_merge_fields(entry, &fields)))
            return false;
        if ((node->kind == PROF_KIND_DEVICE || node->kind == PROF_KIND_PATH) &&
            !index_titles(titles, node))
            return false;
    }
    return true;
}

ProfTree *prof_kernel_titles_index(const ProfTree *tree)
{
    ProfTree *titles = prof_tree_new(NULL);
    if (titles && index_titles(titles, tree->top))
        return titles;
    prof_tree_unref(titles);
    return NULL;
}
