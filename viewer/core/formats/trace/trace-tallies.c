#include "core/formats/trace/trace-tallies.h"

#include "core/base/out-of-memory.h"
#include "snapshot/analysis/merge.h"
#include "snapshot/model/parsed-path.h"
#include "snapshot/model/tally.h"

static void write_tally(ProfTraceJson *json, const char *start, const ProfNode *tally)
{
    const ProfFigures *figures = tally->figures;
    prof_trace_json_text(json, start, prof_tally_metric(tally));
    if (tally->root->kind == PROF_KIND_DEVICE)
        prof_trace_json_text(json, ",\"device\":", tally->root->name);
    if (tally->kind != PROF_KIND_USAGE) {
        g_autofree char *path = prof_abort_if_null(prof_node_dup_path(tally));
        prof_trace_json_text(json, ",\"path\":", path);
    }
    if (prof_node_fields(tally).description)
        prof_trace_json_text(json, ",\"description\":", prof_node_fields(tally).description);
    prof_trace_json_number(json, ",\"count\":", figures->count);
    prof_trace_json_number(json, ",\"total\":", (uint64_t)MIN(figures->total, G_MAXINT64));
    if (!(figures->missing & PROF_MISSING_MAX))
        prof_trace_json_number(json, ",\"max\":", figures->max);
    prof_trace_json_end(json, prof_figures_are_exact(figures) ? "}" : ",\"exact\":false}");
}

void prof_trace_write_tallies(ProfTraceJson *json, const ProfSnapshot *snapshot)
{
    ProfTree *tallies = prof_abort_if_null(prof_merge_tallies(snapshot));
    gboolean is_first = TRUE;
    prof_trace_json_end(json, "[");
    for (const ProfNode *node = tallies->top; node; node = prof_node_next(node)) {
        if (prof_kind_is_tally(node->kind) && !prof_kind_is_sampled(node->kind) &&
            prof_node_has_calls(node)) {
            write_tally(json, is_first ? "{\"metric\":" : ",\n{\"metric\":", node);
            is_first = FALSE;
        }
    }
    prof_trace_json_end(json, "]");
    prof_tree_unref(tallies);
}
