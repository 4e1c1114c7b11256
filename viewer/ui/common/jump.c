#include "ui/common/jump.h"

#include "ui/common/messages.h"

#include <glib/gi18n.h>

gboolean prof_can_jump_from(const ProfItem *item)
{
    const ProfNode *node = item ? item->node : NULL;
    return node && !node->metric && node->figures.count > 0 && node->kind != PROF_KIND_COUNTER &&
           node->source_count > 0;
}

static gboolean check(GtkWidget *widget, ProfSession *session, const ProfItem *item)
{
    if (!prof_session_has_timeline(session)) {
        prof_show_toast(widget, _("A CSV snapshot has no timeline. A .prof file keeps it."));
        return FALSE;
    }
    if (item && item->node && item->node->metric)
        prof_show_toast(widget,
                        _("The timeline knows calls by their time. Choose Time to go to one."));
    else if (!prof_can_jump_from(item))
        prof_show_toast(widget, _("Select a zone or command that has calls"));
    return prof_can_jump_from(item);
}

static void go(ProfSession *session, ProfItem *item, const ProfCall *call)
{
    prof_session_select(session, item);
    prof_session_show_call(session, call);
}

void prof_jump_to_max(GtkWidget *widget, ProfSession *session, ProfItem *item)
{
    ProfCall call;
    if (!check(widget, session, item))
        return;
    if (prof_calls_find_max(prof_session_get_history(session), item->node,
                            prof_session_get_reading(session)->whole->snapshot,
                            prof_session_get_stretch(session), &call))
        go(session, item, &call);
    else
        prof_show_toast(widget,
                        _("The slowest call of this range is not in the timeline’s history"));
}

void prof_jump_to_bar(GtkWidget *widget, ProfSession *session, ProfItem *item,
                      const ProfBucket *bar)
{
    ProfCall call;
    if (!check(widget, session, item))
        return;
    if (bar->high >= item->node->figures.max && !item->node->figures.rough_max)
        prof_jump_to_max(widget, session, item);
    else if (prof_calls_find_by_duration(prof_session_get_history(session), item->node,
                                         prof_session_get_stretch(session), bar->low, bar->high,
                                         &call))
        go(session, item, &call);
    else
        prof_show_toast(widget, _("No call of that length is in the timeline’s history"));
}
