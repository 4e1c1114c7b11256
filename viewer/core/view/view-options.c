#include "core/view/view-options.h"

void prof_view_options_copy(ProfViewOptions *to, const ProfViewOptions *from)
{
    ProfViewOptions copy = *from;
    copy.mark = from->mark ? prof_timed_snapshot_ref(from->mark) : NULL;
    copy.summing = from->summing ? prof_job_ref(from->summing) : NULL;
    copy.metric = g_strdup(from->metric);
    copy.baseline = from->baseline ? prof_timed_snapshot_ref(from->baseline) : NULL;
    copy.expanded_callers = from->expanded_callers ? prof_tree_ref(from->expanded_callers) : NULL;
    prof_view_options_clear(to);
    *to = copy;
}

void prof_view_options_clear(ProfViewOptions *options)
{
    g_clear_pointer(&options->mark, prof_timed_snapshot_unref);
    g_clear_pointer(&options->summing, prof_job_unref);
    g_clear_pointer(&options->metric, g_free);
    g_clear_pointer(&options->expanded_callers, prof_tree_unref);
    g_clear_pointer(&options->baseline, prof_timed_snapshot_unref);
}
