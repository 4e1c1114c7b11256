#include "core/base/node-patterns.h"

#include "core/base/out-of-memory.h"
#include "snapshot/model/parsed-path.h"

gboolean prof_node_matches(const ProfNode *node, const char *pattern)
{
    char buffer[PROF_NAME_FORM_SIZE];
    for (ProfNameForm form = 0; form < PROF_FORMS; form++) {
        g_autofree char *path = prof_abort_if_null(prof_node_dup_path_as(node, form));
        if (g_pattern_match_simple(pattern, path) ||
            g_pattern_match_simple(pattern, prof_name_in_form(node->name, form, buffer)))
            return TRUE;
    }
    return FALSE;
}
