#include "snapshot/analysis/builds.h"

#include "snapshot/analysis/settings.h"
#include "snapshot/analysis/variant-labels.h"
#include "snapshot/text/variant-fields.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The processes that made a build. A run's tracks follow one another. */
typedef struct {
    const ProfRun *last;
    uint64_t count;
    uint64_t merged_count; /* in its place, if the snapshot's runs were merged */
} Makers;

static bool merge(ProfTree *tree, ProfNode *into, const ProfNode *from)
{
    PROF_FOR_EACH_CHILD (child, from) {
        if (child->kind != PROF_KIND_BUILD)
            continue;
        ProfNode *merged = prof_tree_child(tree, into, child->kind, child->name);
        Makers *makers = merged ? prof_node_scratch(merged, sizeof *makers) : NULL;
        if (!makers || !prof_node_merge(merged, child) || !merge(tree, merged, child))
            return false;
        makers->merged_count += prof_node_details(child)->builders;
        if (child->figures->count > 0 && makers->last != prof_node_run(child)) {
            makers->last = prof_node_run(child);
            makers->count++;
        }
    }
    return true;
}

/* A kernel's demangled name is known only if it has run. */
static char *dup_kernels(const char *fields, const ProfTree *titles)
{
    ProfSlice field = prof_field_find(fields, "kernels");
    char *names = strndup(field.start ? field.start : "", field.length), *rest = names,
         *text = NULL;
    size_t length;
    FILE *out = names ? open_memstream(&text, &length) : NULL;
    for (const char *name; out && (name = strsep(&rest, ","));) {
        const ProfNode *known = prof_tree_find(titles, titles->top, PROF_KIND_KERNEL, name);
        fprintf(out, "%s%s", name > names ? ", " : "", known ? prof_node_title(known) : name);
    }
    free(names);
    if (out && (ferror(out) | fclose(out)) == 0)
        return text;
    free(text);
    return NULL;
}

static void count_repeats(ProfBuildRow *row)
{
    const ProfFigures *figures = row->tally->figures;
    const Makers *makers = prof_node_scratch((ProfNode *)row->tally, sizeof *makers);
    if (!makers || row->has_failed || strcmp(row->tally->name, PROF_OTHER) == 0)
        return;
    uint64_t processes = makers->merged_count > 0 ? makers->merged_count : makers->count;
    row->repeats = figures->count - processes;
    row->repeated_time = processes == 1 && figures->has_first && figures->first <= figures->total
                             ? (double)(figures->total - figures->first)
                             : (double)row->repeats * (double)prof_figures_mean(figures);
}

static bool add_row(ProfBuilds *builds, const ProfNode *tally, const ProfTree *titles)
{
    const char *description = prof_node_fields(tally).description,
               *last = strrchr(tally->name, ' ');
    description = description ? description : "";
    const char *end = strchrnul(description, '\n');
    ProfBuildRow *row = &builds->rows[builds->row_count++];
    *row = (ProfBuildRow){.tally = tally,
                          .fields = strndup(description, strcspn(description, "\r\n")),
                          .log = end + (*end != '\0'),
                          .devices = tally->parent->name,
                          .has_failed = last && strcmp(last + 1, PROF_BUILD_FAILED) == 0};
    count_repeats(row);
    builds->has_several_devices |= *row->devices && row->devices != builds->rows->devices;
    builds->count += tally->figures->count;
    builds->time += (double)tally->figures->total;
    builds->failures += row->has_failed ? tally->figures->count : 0;
    builds->repeats += row->repeats;
    builds->repeated_time += row->repeated_time;
    return row->fields && (row->kernels = dup_kernels(row->fields, titles));
}

static int compare_kernels(const void *a, const void *b)
{
    return strcmp(((const ProfBuildRow *)a)->kernels, ((const ProfBuildRow *)b)->kernels);
}

/* A build with no kernels, as when it failed, is compared with all others. */
static bool distinguish(ProfBuilds *builds)
{
    ProfBuildRow *rows = builds->rows;
    size_t count = builds->row_count;
    qsort(rows, count, sizeof *rows, compare_kernels);
    ProfDistinction *all = calloc(count + 1, sizeof *all);
    bool ok = all != NULL;
    for (size_t from = 0, to = 0; ok && from < count; from = to) {
        while (to < count && compare_kernels(&rows[from], &rows[to]) == 0)
            to++;
        size_t compared = *rows[from].kernels ? to - from : count;
        for (size_t i = 0; i < compared; i++)
            all[i] = (ProfDistinction){.description = rows[from + i].fields};
        ok = prof_settings_distinguish(all, compared);
        for (size_t i = 0; i < compared; i++) {
            if (from + i < to)
                rows[from + i].settings = all[i].text;
            else
                free(all[i].text);
        }
    }
    free(all);
    return ok;
}

static int compare_importance(const void *a, const void *b)
{
    const ProfBuildRow *first = a, *second = b;
    if (first->has_failed != second->has_failed)
        return first->has_failed ? -1 : 1;
    if ((first->repeats > 0) != (second->repeats > 0))
        return first->repeats > 0 ? -1 : 1;
    if (first->tally->figures->total != second->tally->figures->total)
        return first->tally->figures->total > second->tally->figures->total ? -1 : 1;
    return first->tally->number < second->tally->number ? -1 : 1;
}

static bool list_rows(ProfBuilds *builds, const ProfSnapshot *snapshot)
{
    ProfTree *titles = prof_kernel_titles_index(snapshot->tracks);
    bool ok = titles && (builds->rows = calloc(builds->tallies->node_count, sizeof *builds->rows));
    for (const ProfNode *node = builds->tallies->top; ok && (node = prof_node_next(node));)
        ok = node->figures->count == 0 || add_row(builds, node, titles);
    prof_tree_unref(titles);
    if (!ok || !distinguish(builds))
        return false;
    qsort(builds->rows, builds->row_count, sizeof *builds->rows, compare_importance);
    return true;
}

bool prof_builds_collect(ProfBuilds *builds, const ProfSnapshot *snapshot)
{
    ProfTree *tree = prof_tree_new_from(snapshot->tracks, NULL);
    *builds = (ProfBuilds){.tallies = tree};
    ProfNode *root = tree ? prof_tree_child(tree, tree->top, PROF_KIND_THREAD, "") : NULL;
    bool ok = root != NULL;
    PROF_FOR_EACH_CHILD (track, snapshot->tracks->top)
        ok = ok && merge(tree, root, track);
    return ok && (!root->first_child || list_rows(builds, snapshot));
}

void prof_builds_clear(ProfBuilds *builds)
{
    for (size_t i = 0; i < builds->row_count; i++) {
        free(builds->rows[i].fields);
        free(builds->rows[i].kernels);
        free(builds->rows[i].settings);
    }
    free(builds->rows);
    prof_tree_unref(builds->tallies);
    *builds = (ProfBuilds){0};
}
