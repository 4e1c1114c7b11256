#include "core/base/host-calls.h"

#include "snapshot/text/name-forms.h"

#include <glib.h>

ProfHostCall prof_host_call_of(const char *zone)
{
    /* clGetProgramInfo is a zone only when it fetches binaries, which a driver may compile then. */
    static const char *const compiling[] = {"clBuildProgram", "clCompileProgram", "clLinkProgram",
                                            "clGetProgramInfo", NULL};
    if (zone[0] != 'c' || zone[1] != 'l' || !g_ascii_isupper(zone[2]))
        return PROF_HOST_CALL_NONE;
    if (g_strv_contains(compiling, zone))
        return PROF_HOST_CALL_COMPILES;
    gboolean blocks = g_str_has_prefix(zone, "clEnqueue") && !g_str_has_suffix(zone, " (enqueue)");
    return blocks || g_str_equal(zone, "clFinish") || g_str_equal(zone, "clWaitForEvents")
               ? PROF_HOST_CALL_WAITS
               : PROF_HOST_CALL_OTHER;
}

const char *prof_name_in_brief(const char *name)
{
    if (prof_host_call_of(name) == PROF_HOST_CALL_NONE)
        return prof_name_without_scope(name);
    return name + strlen(g_str_has_prefix(name, "clEnqueue") ? "clEnqueue" : "cl");
}
