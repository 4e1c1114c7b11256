#include "core/view/view-options.h"

void prof_lens_copy(ProfLens *to, const ProfLens *from)
{
    ProfLens copy = *from;
    copy.mark = from->mark ? prof_take_ref(from->mark) : NULL;
    copy.summing = from->summing ? prof_job_ref(from->summing) : NULL;
    copy.metric = g_strdup(from->metric);
    copy.baseline = from->baseline ? prof_take_ref(from->baseline) : NULL;
    prof_lens_clear(to);
    *to = copy;
}

void prof_lens_clear(ProfLens *lens)
{
    g_clear_pointer(&lens->mark, prof_take_unref);
    g_clear_pointer(&lens->summing, prof_job_unref);
    g_clear_pointer(&lens->metric, g_free);
    g_clear_pointer(&lens->baseline, prof_take_unref);
}
