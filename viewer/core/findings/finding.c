#include "core/findings/finding.h"

static void finding_clear(gpointer data)
{
    ProfFinding *finding = data;
    g_free(finding->evidence);
    g_free(finding->advice);
    g_free(finding->track);
    g_free(finding->path);
    g_strfreev(finding->names);
}

ProfFinding *prof_finding_ref(ProfFinding *finding)
{
    return g_atomic_rc_box_acquire(finding);
}

void prof_finding_unref(gpointer finding)
{
    g_atomic_rc_box_release_full(finding, finding_clear);
}
