#include "core/base/node-patterns.h"

#include "core/base/out-of-memory.h"
#include "snapshot/analysis/variant-labels.h"
#include "snapshot/model/parsed-path.h"

/* Makes "a/c" of "a/b/a/c", as snapshot/analysis/recursion.h does with a tree. */
static char *dup_folded(const char *path, gboolean last_is_zone, gboolean is_pattern)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const char *start = path, *end;; start = end + 1) {
        for (end = start; *end && *end != '/'; end++)
            end += *end == '\\' && end[1];
        char *name = g_strndup(start, (size_t)(end - start));
        guint outer;
        if ((*end || last_is_zone) && !(is_pattern && strpbrk(name, "*?")) &&
            g_ptr_array_find_with_equal_func(names, name, g_str_equal, &outer))
            g_ptr_array_set_size(names, (int)outer);
        g_ptr_array_add(names, name);
        if (!*end)
            break;
    }
    g_ptr_array_add(names, NULL);
    return g_strjoinv("/", (GStrv)names->pdata);
}

gboolean prof_node_matches_folded(const ProfNode *node, const char *pattern)
{
    gboolean matches = prof_node_matches(node, pattern),
             is_zone = node->kind == PROF_KIND_ZONE || node->kind == PROF_KIND_PATH;
    if (matches || !strchr(pattern, '/'))
        return matches;
    g_autofree char *folded_pattern = dup_folded(pattern, is_zone, TRUE);
    for (ProfNameForm form = 0; !matches && form < PROF_FORMS; form++) {
        g_autofree char *path = prof_abort_if_null(prof_node_dup_path_as(node, form));
        g_autofree char *folded = dup_folded(path, is_zone, FALSE);
        matches = g_pattern_match_simple(folded_pattern, folded);
    }
    return matches;
}

/* A variant also goes by any run of words in its label. */
static gboolean matches_title(const ProfNode *node, const char *pattern)
{
    if (node->kind != PROF_KIND_VARIANT)
        return g_pattern_match_simple(pattern, prof_node_title(node));
    g_autofree char *label = g_strconcat(" ", prof_node_title(node), " ", NULL);
    g_autofree char *words = g_strconcat("* ", pattern, " *", NULL);
    return g_pattern_match_simple(words, label);
}

gboolean prof_node_matches(const ProfNode *node, const char *pattern)
{
    if (prof_node_title(node) != node->name && matches_title(node, pattern))
        return TRUE;
    char buffer[PROF_NAME_FORM_SIZE];
    for (ProfNameForm form = 0; form < PROF_FORMS; form++) {
        g_autofree char *path = prof_abort_if_null(prof_node_dup_path_as(node, form));
        if (g_pattern_match_simple(pattern, path) ||
            g_pattern_match_simple(pattern, prof_name_in_form(node->name, form, buffer)))
            return TRUE;
    }
    return FALSE;
}
