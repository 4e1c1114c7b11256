/* What particular writers of Chrome traces mean by their names and categories. */
#pragma once

#include "core/formats/import/trace-parser.h"
#include "segment/layout.h"

/* The categories are libprof's and PyTorch's. */
static inline ProfKind prof_trace_kind_of(const char *category, ProfKind otherwise)
{
    static const struct {
        const char *category;
        ProfKind kind;
    } kinds[] = {{"span", PROF_KIND_SPAN},           {"kernel", PROF_KIND_KERNEL},
                 {"transfer", PROF_KIND_TRANSFER},   {"command", PROF_KIND_COMMAND},
                 {"gpu_memcpy", PROF_KIND_TRANSFER}, {"gpu_memset", PROF_KIND_TRANSFER},
                 {"Trace", PROF_KIND_SPAN},          {"gpu_user_annotation", PROF_KIND_SPAN}};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (*category == *kinds[i].category && g_str_equal(category, kinds[i].category))
            return kinds[i].kind;
    return otherwise;
}

/* libprof's own traces have these only for the eye. */
static inline gboolean prof_trace_is_decoration(const ProfTraceFields *fields)
{
    const char *category = fields->texts[PROF_FIELD_CATEGORY]->str;
    static const char *const pairs[][2] = {{"enqueue", "enqueue"},
                                           {"wait", "blocked"},
                                           {"wait", "waiting for a processor"},
                                           {"gap", "events missed"}};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        if (*category == *pairs[i][0] && g_str_equal(category, pairs[i][0]) &&
            g_str_equal(fields->texts[PROF_FIELD_NAME]->str, pairs[i][1]))
            return TRUE;
    return *fields->texts[PROF_FIELD_PHASE]->str == 'i' && g_str_equal(category, "note");
}

/* PyTorch numbers its steps, which would give each a tree of its own. */
static inline const char *prof_trace_plain_name(const char *name)
{
    return *name == 'P' && g_str_has_prefix(name, "ProfilerStep#") ? "ProfilerStep" : name;
}

/* Intel's OpenCL intercept layer shows each queue as a thread, whose name says if it is in order.
 */
static inline gboolean prof_trace_is_queue(const char *thread)
{
    return g_str_has_prefix(thread, "IOQ ") || g_str_has_prefix(thread, "OOQ ");
}

/* There a kernel has its own name, and any other command that of the call that enqueued it. */
static inline ProfKind prof_trace_kind_in_queue(const char *name)
{
    static const char *const transfers[] = {"Read", "Write", "Copy",  "Memcpy",
                                            "Fill", "Map",   "Unmap", "Migrate"};
    if (!g_str_has_prefix(name, "clEnqueue"))
        return PROF_KIND_KERNEL;
    for (size_t i = 0; i < G_N_ELEMENTS(transfers); i++)
        if (strstr(name, transfers[i]))
            return PROF_KIND_TRANSFER;
    return PROF_KIND_COMMAND;
}
