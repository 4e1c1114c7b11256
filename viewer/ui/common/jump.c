#include "ui/common/jump.h"

#include "ui/common/messages.h"

#include <glib/gi18n.h>

gboolean prof_can_jump_from(const ProfViewNode *view_node)
{
    const ProfNode *node = view_node ? view_node->node : NULL;
    return node && !prof_node_tree(node)->metric && node->figures->count > 0 &&
           node->kind != PROF_KIND_COUNTER && prof_node_fields(node).origin_count > 0;
}

static gboolean can_jump_or_explain(GtkWidget *widget, ProfSession *session,
                                    const ProfViewNode *view_node)
{
    if (!prof_session_has_timeline(session)) {
        prof_show_toast(widget, _("A CSV snapshot has no timeline. A .prof file keeps it."));
        return FALSE;
    }
    if (view_node && view_node->node && prof_node_tree(view_node->node)->metric)
        prof_show_toast(widget,
                        _("The timeline knows calls by their time. Choose Time to go to one."));
    else if (!prof_can_jump_from(view_node))
        prof_show_toast(widget, _("Select a zone or command that has calls"));
    return prof_can_jump_from(view_node);
}

static void jump_to_call(ProfSession *session, ProfViewNode *view_node, const ProfCall *call)
{
    prof_session_select(session, view_node);
    prof_session_show_call(session, call);
}

void prof_jump_to_max(GtkWidget *widget, ProfSession *session, ProfViewNode *view_node)
{
    ProfCall call;
    if (!can_jump_or_explain(widget, session, view_node))
        return;
    if (prof_calls_find_max(prof_session_get_history(session), view_node->node,
                            prof_session_get_model(session)->whole->snapshot,
                            prof_session_get_interval(session), &call))
        jump_to_call(session, view_node, &call);
    else
        prof_show_toast(widget,
                        _("The slowest call of this range is not in the timeline’s history"));
}

void prof_jump_to_bar(GtkWidget *widget, ProfSession *session, ProfViewNode *view_node,
                      const ProfBucket *bar)
{
    ProfCall call;
    if (!can_jump_or_explain(widget, session, view_node))
        return;
    if (bar->high >= view_node->node->figures->max && !view_node->node->figures->rough_max)
        prof_jump_to_max(widget, session, view_node);
    else if (prof_calls_find_by_duration(prof_session_get_history(session), view_node->node,
                                         prof_session_get_interval(session), bar->low, bar->high,
                                         &call))
        jump_to_call(session, view_node, &call);
    else
        prof_show_toast(widget, _("No call of that length is in the timeline’s history"));
}
