#include "core/view/culprit-facts.h"

#include "core/base/display-format.h"
#include "core/base/out-of-memory.h"

#include <glib/gi18n.h>
#include <math.h>

/* Rows with less of the whole are left out, unless they come first. */
#define LEAST_SHARE 0.05

/* A folded row also has the paths that recursion made longer. */
static bool has_path(const ProfNode *zone, const ProfNode *row)
{
    bool is_folded = false;
    for (const ProfNode *each = row; each != each->root; each = each->parent)
        is_folded |= prof_node_details(each)->recursion_depth > 0;
    for (; zone != zone->root; zone = zone->parent) {
        if (row != row->root && g_str_equal(zone->name, row->name))
            row = row->parent;
        else if (!is_folded)
            return false;
    }
    return row == row->root;
}

static bool is_in_selection(const char *thread, const ProfNode *zone, const void *data)
{
    const ProfViewNode *selection = data;
    bool is_of_all_threads =
        g_str_equal(selection->root->name, prof_track_group_name(selection->root->node));
    if (!is_of_all_threads && !g_str_equal(thread, selection->root->name))
        return false;
    if (selection->kind == PROF_KIND_THREAD)
        return true;
    if (!zone || !g_str_equal(zone->name, selection->name))
        return false;
    return selection->callee || prof_view_node_is_by_name(selection) ||
           has_path(zone, selection->node);
}

static char *dup_place(const char *zone, const char *thread)
{
    /* Translators: a thread's name */
    return g_str_equal(zone, PROF_OUTSIDE_ZONES) ? g_strdup_printf(_("%s, outside zones"), thread)
                                                 /* Translators: a zone, and its thread */
                                                 : g_strdup_printf(_("%s on %s"), zone, thread);
}

static char *dup_wait_text(const ProfCulprit *row, const char *waiter)
{
    if (g_str_equal(row->holder_zone, PROF_LOCK_UNKNOWN))
        return g_strdup_printf(_("%s waited; the holder is unknown"), waiter);
    g_autofree char *holder = dup_place(row->holder_zone, row->holder_thread);
    return g_strdup_printf(_("%s waited for a lock held by %s"), waiter, holder);
}

static char *dup_detail(const ProfCulprit *row)
{
    uint64_t count = (uint64_t)row->count;
    g_autofree char *counted = g_strdup_printf(
        row->holder_zone ? g_dngettext(NULL, "%s wait", "%s waits", count)
                         : g_dngettext(NULL, "%s allocation", "%s allocations", count),
        prof_format_count(count).text);
    if (row->holder_zone && !isnan(row->max))
        return g_strdup_printf(_("%s, the longest %s"), counted,
                               prof_format_duration(row->max).text);
    if (row->zone_calls > 0 && row->count >= row->zone_calls)
        return g_strdup_printf(
            _("%s, %s per call"), counted,
            prof_format_count((uint64_t)round(row->count / row->zone_calls)).text);
    return g_steal_pointer(&counted);
}

static void add_fact(GArray *facts, const ProfCulprit *row, gboolean is_of_selection)
{
    g_autofree char *place = dup_place(row->zone, row->thread);
    g_autofree char *text = row->holder_zone ? dup_wait_text(row, place) : g_strdup(place);
    g_autofree char *detail = dup_detail(row);
    ProfShortText figure =
        row->holder_zone ? prof_format_duration(row->total) : prof_format_bytes(row->total);
    ProfCulpritFact fact = {g_strdup(figure.text), prof_dup_printable(text),
                            row->is_inexact ? g_strdup_printf(_("%s; not exact"), detail)
                                            : g_steal_pointer(&detail),
                            is_of_selection};
    g_array_append_val(facts, fact);
}

static void clear_fact(gpointer data)
{
    ProfCulpritFact *fact = data;
    g_free(fact->figure);
    g_free(fact->text);
    g_free(fact->detail);
}

static gboolean is_notable(const ProfCulprits *culprits, size_t place)
{
    const ProfCulprit *row = &culprits->rows[place];
    return place == 0 || row->total >= LEAST_SHARE * culprits->all_total ||
           (!row->holder_zone && row->count >= LEAST_SHARE * culprits->all_count);
}

/* Whether the selection has all that the program's row has. */
static gboolean is_among(const ProfCulprit *row, const ProfCulprits *own)
{
    for (const ProfCulprit *each = own->rows; each < own->rows + own->count; each++)
        if (each->count == row->count && g_str_equal(each->zone, row->zone) &&
            g_str_equal(each->thread, row->thread) &&
            g_strcmp0(each->holder_zone, row->holder_zone) == 0 &&
            g_strcmp0(each->holder_thread, row->holder_thread) == 0)
            return TRUE;
    return FALSE;
}

GArray *prof_culprit_facts_list(const ProfViewModel *model, const ProfViewNode *selection,
                                ProfCulpritSubject subject)
{
    GArray *facts = g_array_new(FALSE, FALSE, sizeof(ProfCulpritFact));
    g_array_set_clear_func(facts, clear_fact);
    gboolean is_of_locks = subject == PROF_CULPRITS_OF_LOCKS;
    const ProfCulprits *all = is_of_locks ? &model->lock_waits : &model->allocations;
    selection = selection && selection->callee ? selection->callee : selection;

    ProfCulprits own = {0};
    ProfCulpritFilter filter = {is_in_selection, selection, model->options.has_threads_apart};
    if (all->count > 0 && selection && selection->node &&
        (selection->kind == PROF_KIND_ZONE || selection->kind == PROF_KIND_THREAD))
        prof_abort_if_false((is_of_locks ? prof_culprits_of_locks : prof_culprits_of_allocations)(
            &own, model->shown->snapshot, filter));
    for (size_t i = 0; i < own.count && facts->len < PROF_MAX_CULPRIT_FACTS; i++)
        if (is_notable(&own, i))
            add_fact(facts, &own.rows[i], TRUE);
    for (size_t i = 0; i < all->count && facts->len < PROF_MAX_CULPRIT_FACTS; i++)
        if (is_notable(all, i) && !is_among(&all->rows[i], &own))
            add_fact(facts, &all->rows[i], FALSE);
    prof_culprits_clear(&own);
    return facts;
}
