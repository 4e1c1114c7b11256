#include "core/diff/renamed.h"

#include "core/base/out-of-memory.h"
#include "core/diff/moved.h"
#include "snapshot/model/parsed-path.h"

#include <errno.h>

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
            if (prof_change_has_side(change, side))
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

/* put becomes put(int) when put(char) is first called, but stays where it was. */
static void pair_by_location(const Group *group)
{
    GPtrArray *base = group->sides[PROF_SIDE_BASE], *new = group->sides[PROF_SIDE_NEW];
    g_autoptr(GHashTable) by_location = g_hash_table_new(NULL, NULL); /* NULL if there are two */
    for (guint i = 0; i < new->len; i++) {
        gpointer location =
            GUINT_TO_POINTER(((ProfChange *)new->pdata[i])->sides[PROF_SIDE_NEW].location);
        g_hash_table_insert(by_location, location,
                            g_hash_table_contains(by_location, location) ? NULL : new->pdata[i]);
    }
    for (guint i = 0; i < base->len; i++) {
        ProfChange *old = base->pdata[i];
        GQuark location = old->sides[PROF_SIDE_BASE].location;
        ProfChange *current = g_hash_table_lookup(by_location, GUINT_TO_POINTER(location));
        if (location && current && !prof_change_has_side(old, PROF_SIDE_NEW) &&
            !prof_change_has_side(current, PROF_SIDE_BASE))
            prof_change_move_base(old, current);
    }
}

/* If each side has a line that the other lacks, lines have moved. With a lambda more or fewer as
 * well, those that have the same line need not be the same, so they are listed as gone and new. */
static void unpair_if_lines_moved(const Group *group, GHashTable *changes)
{
    GPtrArray *base = group->sides[PROF_SIDE_BASE], *new = group->sides[PROF_SIDE_NEW];
    guint paired = 0;
    for (guint i = 0; i < base->len; i++)
        paired += prof_change_is_on_both_sides(base->pdata[i]);
    for (guint i = 0; i < base->len && paired < MIN(base->len, new->len); i++) {
        ProfChange *change = base->pdata[i];
        if (!prof_change_is_on_both_sides(change) || !may_be_mismatched(change, PROF_FORM_PLAIN))
            continue;
        ProfChange *gone = g_new0(ProfChange, 1);
        *gone = (ProfChange){.path = g_strdup(change->path), .kind = change->kind};
        gone->sides[PROF_SIDE_BASE] = change->sides[PROF_SIDE_BASE];
        change->sides[PROF_SIDE_BASE] = (ProfDiffSide){0};
        for (ProfNameForm form = 0; form < PROF_FORMS; form++)
            gone->short_paths[form] = g_strdup(change->short_paths[form]);
        g_hash_table_insert(changes, g_strdup_printf("gone %d %s", gone->kind, gone->path), gone);
    }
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

void prof_diff_match_renamed(GHashTable *changes)
{
    for (ProfNameForm form = PROF_FORM_PLAIN; form < PROF_FORMS; form++) {
        g_autoptr(GHashTable) groups = group_by(changes, form);
        GHashTableIter iter;
        const Group *group;
        for (g_hash_table_iter_init(&iter, groups);
             g_hash_table_iter_next(&iter, NULL, (gpointer *)&group);) {
            if (is_certain(group, form)) {
                pair_in_order(group);
            } else if (form == PROF_FORM_PLAIN) {
                pair_by_location(group);
                unpair_if_lines_moved(group, changes);
            }
        }
        prof_changes_remove_empty(changes);
    }
}

/* Where the last name of a written path begins. */
static const char *last_name_in(const char *path)
{
    const char *last = path;
    for (const char *at = path; *at; at += *at == '\\' && at[1] ? 2 : 1)
        if (*at == '/')
            last = at + 1;
    return last;
}

static void add_lone_path(GPtrArray *paths, ProfChange *change, GHashTable *other_side)
{
    ProfParsedPath parsed = {0};
    int result = prof_parsed_path_parse(&parsed, change->path);
    prof_abort_if_false(result != -ENOMEM);
    if (result == 0 && parsed.count > 0) {
        GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
        for (size_t i = 0; i < parsed.count; i++)
            g_ptr_array_add(names, g_strdup(parsed.names[i]));
        size_t length = (size_t)(last_name_in(change->path) - change->path);
        g_autofree char *parent = length ? g_strndup(change->path, length - 1) : NULL;
        prof_lone_paths_add(paths, change, change->kind, names,
                            parent && !g_hash_table_contains(other_side, parent));
    }
    prof_parsed_path_clear(&parsed);
}

void prof_diff_match_moved(GHashTable *changes, GHashTable *const paths[PROF_SIDES])
{
    g_autoptr(GPtrArray) gone = prof_lone_paths_new(), added = prof_lone_paths_new();
    GHashTableIter iter;
    ProfChange *change;
    for (g_hash_table_iter_init(&iter, changes);
         g_hash_table_iter_next(&iter, NULL, (gpointer *)&change);)
        if (!prof_change_has_side(change, PROF_SIDE_BASE))
            add_lone_path(added, change, paths[PROF_SIDE_BASE]);
        else if (!prof_change_has_side(change, PROF_SIDE_NEW))
            add_lone_path(gone, change, paths[PROF_SIDE_NEW]);
    prof_pair_moved(gone, added);
    for (guint i = 0; i < added->len; i++) {
        const ProfLonePath *path = added->pdata[i];
        /* Lambdas that were unpaired because lines moved can meet again under one path. */
        if (!path->match ||
            g_str_equal(((ProfChange *)path->item)->path, ((ProfChange *)path->match->item)->path))
            continue;
        prof_change_move_base(path->match->item, path->item);
        ((ProfChange *)path->item)->has_moved = TRUE;
    }
    prof_changes_remove_empty(changes);
}
