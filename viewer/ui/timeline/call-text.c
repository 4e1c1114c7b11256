#include "ui/timeline/call-text.h"

#include "core/view/columns.h"
#include "core/view/command-text.h"
#include "core/view/display-text.h"
#include "core/view/wait-text.h"

#include <glib/gi18n.h>

static const ProfViewNode *view_node_of(ProfSession *session, const ProfCall *call)
{
    return prof_view_nodes_find_origin(prof_session_get_view_nodes(session), call->origin);
}

char *prof_text_of_call_title(ProfSession *session, const ProfCall *call)
{
    if (call->row && prof_row_is_memory(call->row))
        return g_strdup_printf(_("Memory · %s in use"), prof_text_of_amount(call).text);
    /* Only a view node has a kernel's demangled name. */
    const ProfViewNode *view_node =
        call->series && call->kind != PROF_KIND_KERNEL ? NULL : view_node_of(session, call);
    if (view_node && call->series && view_node->kind == PROF_KIND_VARIANT)
        view_node = view_node->parent;
    g_autofree char *name = prof_dup_printable(view_node      ? view_node->title
                                               : call->series ? call->series->name
                                                              : _(prof_kind_title(call->kind)));
    return g_strdup_printf(call->state == PROF_CALL_OPEN ? _("%s · %s so far") : "%s · %s", name,
                           prof_text_of_amount(call).text);
}

char *prof_text_of_call_place(ProfSession *session, const ProfCall *call)
{
    const ProfViewNode *view_node = call->series ? NULL : view_node_of(session, call);
    g_autofree char *place =
        call->series ? prof_calls_dup_place(prof_session_get_history(session), call->series)
        : view_node  ? prof_text_of_place(view_node)
                     : g_strdup("…");
    g_autofree char *printable = prof_dup_printable(place);
    return g_strdup_printf(_("At %s in %s"), prof_format_timestamp(call->begin, 6).text, printable);
}

char *prof_text_of_call_command(ProfSession *session, const ProfCall *call)
{
    const ProfViewNode *kernel =
        call->kind == PROF_KIND_KERNEL ? view_node_of(session, call) : NULL;
    return prof_text_of_command(call, kernel ? kernel->node : NULL);
}

static char *describe_queue(ProfSession *session, const ProfCall *call)
{
    ProfCall zone;
    prof_calls_find_enqueuer(prof_session_get_history(session), call, &zone);
    g_autofree char *name = zone.series ? prof_dup_printable(zone.series->name) : NULL;
    g_autofree char *origin = name ? g_strdup_printf(_("Enqueued in “%s”"), name)
                                   : g_strdup(_("Enqueued outside any zone"));
    /* Some drivers do not report the time in the queue. */
    if (call->command.queue_wait == 0)
        return g_steal_pointer(&origin);
    return g_strdup_printf(_("%s · waited %s in the queue"), origin,
                           prof_format_duration((double)call->command.queue_wait).text);
}

char *prof_text_of_call_details(ProfSession *session, const ProfCall *call)
{
    if (call->state == PROF_CALL_BEFORE_VIEWER)
        return g_strdup(
            _("It came before the viewer attached, so only its time and length are known"));
    if (call->state == PROF_CALL_NOT_SEEN)
        return g_strdup(_("It was among the events that the viewer missed, so only its time and "
                          "length are known"));
    return prof_call_has_queue(call) ? describe_queue(session, call)
                                     : prof_dup_printable(call->note);
}

char *prof_text_of_call_site(const ProfCall *call, gboolean with_folder)
{
    g_autofree char *site = prof_text_of_site(call, with_folder);
    return site ? g_strdup_printf(_("Called from %s"), site) : g_strdup("");
}

char *prof_text_of_call(ProfSession *session, const ProfCall *call)
{
    char *lines[] = {prof_text_of_call_title(session, call),
                     prof_text_of_call_place(session, call),
                     prof_text_of_call_command(session, call),
                     prof_text_of_call_states(prof_session_get_history(session), call),
                     prof_text_of_call_details(session, call),
                     prof_text_of_call_site(call, FALSE)};
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        if (lines[i] && *lines[i])
            g_string_append_printf(text, "%s%s", i > 0 ? "\n" : "", lines[i]);
        g_free(lines[i]);
    }
    return g_string_free(text, FALSE);
}
