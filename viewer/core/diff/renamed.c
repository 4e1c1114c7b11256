#include "core/diff/renamed.h"

/* The changes whose paths are the same in some shorter form. */
typedef struct {
    GPtrArray *sides[PROF_SIDES];
} Group;

static void group_free(gpointer group)
{
    for (ProfSide side = 0; side < PROF_SIDES; side++)
        g_ptr_array_unref(((Group *)group)->sides[side]);
    g_free(group);
}

static gboolean has_side(const ProfChange *change, ProfSide side)
{
    return change->sides[side].runs[0] != NULL;
}

/* When lines move, one lambda can get the very name that another had. */
static gboolean may_be_mismatched(const ProfChange *change, ProfNameForm form)
{
    return form == PROF_FORM_PLAIN && strstr(change->path, "lambda") && strchr(change->path, '@');
}

static GHashTable *group_by(GHashTable *changes, ProfNameForm form)
{
    GHashTable *groups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, group_free);
    GHashTableIter iter;
    ProfChange *change;
    for (g_hash_table_iter_init(&iter, changes);
         g_hash_table_iter_next(&iter, NULL, (gpointer *)&change);) {
        if (prof_change_is_on_both_sides(change) && !may_be_mismatched(change, form))
            continue;
        g_autofree char *key =
            g_strdup_printf("%d %s", change->kind, prof_change_path_as(change, form));
        Group *group = g_hash_table_lookup(groups, key);
        if (!group) {
            group = g_memdup2(&(Group){{g_ptr_array_new(), g_ptr_array_new()}}, sizeof *group);
            g_hash_table_insert(groups, g_steal_pointer(&key), group);
        }
        for (ProfSide side = 0; side < PROF_SIDES; side++)
            if (has_side(change, side))
                g_ptr_array_add(group->sides[side], change);
    }
    return groups;
}

static int compare_lines(gconstpointer a, gconstpointer b)
{
    return strverscmp((*(ProfChange *const *)a)->path, (*(ProfChange *const *)b)->path);
}

/* Parser::run is not Solver::run: one of the two must have been recorded by its bare names. */
static gboolean is_certain(const Group *group, ProfNameForm form)
{
    const GPtrArray *base = group->sides[PROF_SIDE_BASE], *new = group->sides[PROF_SIDE_NEW];
    if (base->len != new->len || form != PROF_FORM_BARE)
        return base->len == new->len;
    const ProfChange *old = base->pdata[0], *current = new->pdata[0];
    const char *bare = prof_change_path_as(old, form);
    return base->len == 1 && (g_str_equal(old->path, bare) || g_str_equal(current->path, bare));
}

static void pair_in_order(const Group *group)
{
    GPtrArray *base = group->sides[PROF_SIDE_BASE], *new = group->sides[PROF_SIDE_NEW];
    g_ptr_array_sort(base, compare_lines);
    g_ptr_array_sort(new, compare_lines);
    g_autoptr(GArray) moved = g_array_new(FALSE, FALSE, sizeof(ProfDiffSide));
    for (guint i = 0; i < base->len; i++) {
        ProfDiffSide *side = &((ProfChange *)base->pdata[i])->sides[PROF_SIDE_BASE];
        g_array_append_vals(moved, side, 1);
        *side = (ProfDiffSide){0};
    }
    for (guint i = 0; i < new->len; i++) {
        ProfChange *change = new->pdata[i];
        change->sides[PROF_SIDE_BASE] = g_array_index(moved, ProfDiffSide, i);
        if (base->pdata[i] != change)
            change->old_path = g_strdup(((ProfChange *)base->pdata[i])->path);
    }
}

static gboolean is_empty(gpointer key G_GNUC_UNUSED, gpointer change, gpointer data G_GNUC_UNUSED)
{
    return !has_side(change, PROF_SIDE_BASE) && !has_side(change, PROF_SIDE_NEW);
}

void prof_diff_match_renamed(GHashTable *changes)
{
    for (ProfNameForm form = PROF_FORM_PLAIN; form < PROF_FORMS; form++) {
        g_autoptr(GHashTable) groups = group_by(changes, form);
        GHashTableIter iter;
        const Group *group;
        for (g_hash_table_iter_init(&iter, groups);
             g_hash_table_iter_next(&iter, NULL, (gpointer *)&group);)
            if (is_certain(group, form))
                pair_in_order(group);
        g_hash_table_foreach_remove(changes, is_empty, NULL);
    }
}
