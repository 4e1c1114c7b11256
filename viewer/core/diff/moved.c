#include "core/diff/moved.h"

#include "snapshot/text/name-forms.h"

/* Every pair of one name is weighed, so a name with more pairs than this is left unmatched. */
#define MAX_PAIRS 1000000

static void lone_path_free(gpointer path)
{
    g_ptr_array_unref(((ProfLonePath *)path)->names);
    g_free(path);
}

GPtrArray *prof_lone_paths_new(void)
{
    return g_ptr_array_new_with_free_func(lone_path_free);
}

void prof_lone_paths_add(GPtrArray *paths, gpointer item, ProfKind kind, GPtrArray *names,
                         gboolean has_lone_parent)
{
    ProfLonePath path = {item, kind, names, has_lone_parent, NULL};
    g_ptr_array_add(paths, g_memdup2(&path, sizeof path));
}

static const char *name_from_end(const ProfLonePath *path, guint place)
{
    return path->names->pdata[path->names->len - 1 - place];
}

/* Maps a kind and a form of the last name to the paths that have it and no match yet. */
static GHashTable *group_by_name(const GPtrArray *paths, ProfNameForm form)
{
    GHashTable *groups =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < paths->len; i++) {
        ProfLonePath *path = paths->pdata[i];
        if (path->match)
            continue;
        char buffer[PROF_NAME_FORM_SIZE];
        g_autofree char *key = g_strdup_printf(
            "%d %s", path->kind, prof_name_in_form(name_from_end(path, 0), form, buffer));
        GPtrArray *group = g_hash_table_lookup(groups, key);
        if (!group)
            g_hash_table_insert(groups, g_steal_pointer(&key), group = g_ptr_array_new());
        g_ptr_array_add(group, path);
    }
    return groups;
}

/* Parser::run is not Solver::run, and put(int) is not put(char): one name must be a shorter form of
 * the other. */
static gboolean is_same_function(const char *first, const char *second)
{
    return prof_name_has_form(first, second) || prof_name_has_form(second, first);
}

/* One more than the number of parents that the two share at their start and end; or 0 if `new`
 * cannot be where `old` went. A name that left one surviving zone and turned up in another is more
 * likely other work, as with memcpy. */
static guint likeness(const ProfLonePath *old, const ProfLonePath *new)
{
    guint parents = MIN(old->names->len, new->names->len) - 1, start = 0, end = 0;
    while (start < parents && g_str_equal(old->names->pdata[start], new->names->pdata[start]))
        start++;
    while (start + end < parents &&
           g_str_equal(name_from_end(old, end + 1), name_from_end(new, end + 1)))
        end++;
    gboolean has_moved_out = old->has_lone_parent && start == new->names->len - 1;
    return (new->has_lone_parent || has_moved_out) &&
                   is_same_function(name_from_end(old, 0), name_from_end(new, 0))
               ? 1 + start + end
               : 0;
}

typedef struct {
    guint likeness;
    ProfLonePath *path; /* NULL after a tie */
} Best;

static void offer(Best *best, guint likeness, ProfLonePath *path)
{
    if (likeness >= best->likeness)
        *best = (Best){likeness, likeness > best->likeness ? path : NULL};
}

static void pair_most_alike(const GPtrArray *gone, const GPtrArray *added)
{
    Best *for_gone = g_new0(Best, gone->len + added->len), *for_added = for_gone + gone->len;
    for (guint i = 0; i < gone->len; i++) {
        for (guint j = 0; j < added->len; j++) {
            guint score = likeness(gone->pdata[i], added->pdata[j]);
            offer(&for_gone[i], score, added->pdata[j]);
            offer(&for_added[j], score, gone->pdata[i]);
        }
    }
    for (guint i = 0; i < gone->len; i++) {
        ProfLonePath *old = gone->pdata[i], *new = for_gone[i].path;
        guint place;
        if (new &&g_ptr_array_find((GPtrArray *)added, new, &place) &&
            for_added[place].path == old) {
            old->match = new;
            new->match = old;
        }
    }
    g_free(for_gone);
}

void prof_pair_moved(GPtrArray *gone, GPtrArray *added)
{
    const ProfNameForm forms[] = {PROF_FORM_FULL, PROF_FORM_BARE};
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autoptr(GHashTable) old_groups = group_by_name(gone, forms[i]),
                              new_groups = group_by_name(added, forms[i]);
        GHashTableIter iter;
        gpointer key;
        const GPtrArray *old;
        for (g_hash_table_iter_init(&iter, old_groups);
             g_hash_table_iter_next(&iter, &key, (gpointer *)&old);) {
            const GPtrArray *new = g_hash_table_lookup(new_groups, key);
            if (new && (guint64)old->len *new->len <= MAX_PAIRS)
                pair_most_alike(old, new);
        }
    }
}
