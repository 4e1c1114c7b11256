#include "core/formats/excess.h"

#include "core/base/input-errors.h"
#include "core/formats/load.h"
#include "core/formats/prof/snapshot-format.h"

#include <glib/gi18n.h>

/* `origins` is how many of those the snapshot has. The answer errs towards FALSE, since how much a
 * reader keeps also depends on the order of the events. */
static gboolean timeline_fits(const ProfHistorySlice *slice, size_t origins)
{
    uint64_t text = 0, events = 0;
    for (guint i = 0; i < slice->series->len; i++)
        text += strlen(((const ProfSeries *)slice->series->pdata[i])->name);
    for (guint i = 0; i < slice->lanes->len; i++) {
        const ProfLaneSlice *lane = &g_array_index(slice->lanes, ProfLaneSlice, i);
        text += strlen(lane->label);
        for (guint j = 0; j < lane->blocks->len; j++)
            events += prof_block_measure(lane->blocks->pdata[j]);
    }
    /* A history promises its events only half of its limit. */
    return slice->series->len <= PROF_MAX_MERGED_PATHS &&
           origins + slice->series->len <= PROF_MAX_ORIGINS &&
           text <= (uint64_t)PROF_MAX_SERIES_TEXT_MIB << 20 &&
           events <= (uint64_t)PROF_MAX_PROF_MIB << 19;
}

ProfExcess prof_file_find_excess(const ProfSnapshot *snapshot, const ProfHistorySlice *slice,
                                 uint64_t bytes)
{
    if (bytes > (uint64_t)PROF_MAX_PROF_MIB << 20)
        return (ProfExcess){PROF_EXCESS_MIB, PROF_MAX_PROF_MIB};
    size_t origins = 0;
    for (const ProfNode *node = snapshot->tracks->top->first_child; node;
         node = prof_node_next(node))
        origins += prof_node_fields(node).origin_count;
    /* An origin is a path of one thread, before threads of one name are merged. */
    if (origins > PROF_MAX_ORIGINS || snapshot->tracks->node_count > (size_t)PROF_MAX_MERGED_PATHS)
        return (ProfExcess){PROF_EXCESS_PATHS, PROF_MAX_MERGED_PATHS};
    if (prof_measure_unpacked(snapshot) > (uint64_t)PROF_MAX_UNPACKED_MIB << 20)
        return (ProfExcess){PROF_EXCESS_FIGURES_MIB, PROF_MAX_UNPACKED_MIB};
    ProfExcess excess = prof_snapshot_find_excess(snapshot);
    return excess.kind || timeline_fits(slice, origins) ? excess
                                                        : (ProfExcess){PROF_EXCESS_TIMELINE, 0};
}

static char *dup_cause(ProfExcess excess)
{
    switch (excess.kind) {
    case PROF_EXCESS_MIB:
        return g_strdup_printf(_("it is larger than %d MiB"), excess.limit);
    case PROF_EXCESS_PATHS:
        return g_strdup_printf(_("there are more than %d paths"), excess.limit);
    case PROF_EXCESS_RUNS:
        return g_strdup_printf(_("there are more than %d runs"), excess.limit);
    case PROF_EXCESS_METRICS:
        return g_strdup_printf(_("a path has more than %d metrics"), excess.limit);
    case PROF_EXCESS_LOSSES:
        return g_strdup_printf(_("a run has more than %d rows of losses"), excess.limit);
    case PROF_EXCESS_FIGURES_MIB:
        return g_strdup_printf(_("its figures need more than %d MiB of memory"), excess.limit);
    default:
        return g_strdup(_("a path is longer than any that libprof records"));
    }
}

char *prof_excess_dup_warning(ProfExcess excess, const char *name)
{
    if (excess.kind == PROF_EXCESS_TIMELINE)
        return g_strdup_printf(_("“%s” is complete, but its timeline is so large that libprof may "
                                 "open only part of it."),
                               name);
    g_autofree char *cause = dup_cause(excess);
    g_autofree char *warning =
        g_strdup_printf(_("“%s” is complete, but libprof cannot open it again: %s."), name, cause);
    gboolean is_limit_of_csv =
        (excess.kind == PROF_EXCESS_MIB && excess.limit == PROF_MAX_CSV_MIB) ||
        (excess.kind == PROF_EXCESS_PATHS && excess.limit == PROF_MAX_PATHS);
    return g_strjoin(" ", warning, is_limit_of_csv ? _("A .prof file holds more.") : NULL, NULL);
}
