#include "ui/session/view-actions.h"

#include "core/formats/load.h"
#include "core/view/columns.h"
#include "ui/common/file-dialog.h"
#include "ui/common/messages.h"
#include "ui/common/settings.h"

#include <glib/gi18n.h>

typedef struct {
    GtkWidget *page;
    ProfSession *session;
    GActionMap *actions;
} Context;

static const char *const range_names[] = {[PROF_RANGE_WHOLE] = "whole",
                                          [PROF_RANGE_LAST] = "last",
                                          [PROF_RANGE_SINCE_MARK] = "mark",
                                          [PROF_RANGE_DRAGGED] = "dragged"};

void prof_action_enable(GActionMap *actions, const char *name, gboolean enabled)
{
    g_simple_action_set_enabled(G_SIMPLE_ACTION(g_action_map_lookup_action(actions, name)),
                                enabled);
}

static Context *context_of(GActionMap *actions)
{
    return g_object_get_data(G_OBJECT(actions), "view-actions-context");
}

static void show_states(GActionMap *actions)
{
    ProfSession *session = context_of(actions)->session;
    const ProfViewOptions *options = prof_session_get_options(session);
    const ProfViewModel *model = prof_session_get_model(session);
    g_simple_action_set_state(G_SIMPLE_ACTION(g_action_map_lookup_action(actions, "range")),
                              g_variant_new_string(range_names[options->range]));
    g_simple_action_set_state(G_SIMPLE_ACTION(g_action_map_lookup_action(actions, "threads-apart")),
                              g_variant_new_boolean(options->has_threads_apart));
    g_simple_action_set_state(
        G_SIMPLE_ACTION(g_action_map_lookup_action(actions, "fold-recursion")),
        g_variant_new_boolean(!options->keeps_recursion));
    prof_action_enable(actions, "range", model && prof_session_has_timeline(session));
    prof_action_enable(actions, "threads-apart",
                       !model || !model->whole->snapshot->has_merged_runs);
    prof_action_enable(actions, "mark", model && !model->whole->has_ended);
    prof_action_enable(actions, "baseline-now", model && model->whole->snapshot->runs);
    prof_action_enable(actions, "clear-baseline", options->baseline != NULL);
}

static void set_range(const Context *context, ProfRangeKind range)
{
    ProfViewOptions options = *prof_session_get_options(context->session);
    options.range = range;
    options.seconds = g_settings_get_uint(prof_settings(), "last-seconds");
    if (range == PROF_RANGE_DRAGGED && options.dragged.to == options.dragged.from) {
        g_action_group_activate_action(G_ACTION_GROUP(context->actions), "page",
                                       g_variant_new_string("timeline"));
        prof_show_toast(context->page, _("Drag along the ruler to choose a range"));
    } else if (range == PROF_RANGE_DRAGGED) {
        prof_session_drag_range(context->session, options.dragged);
    } else if (range == PROF_RANGE_LAST && prof_session_is_saved(context->session)) {
        /* A saved file has no checkpoints, so a range can only be made from its events. */
        ProfTimestamp end = prof_session_get_model(context->session)->whole->covers.to;
        prof_session_drag_range(
            context->session,
            (ProfInterval){end - (ProfTimestamp)options.seconds * G_TIME_SPAN_SECOND * 1000, end});
    } else if (range != PROF_RANGE_SINCE_MARK || options.mark) {
        prof_session_set_options(context->session, &options);
    } else if (prof_session_get_model(context->session)->whole->has_ended) {
        prof_show_toast(context->page,
                        _("No mark was set while it ran. Drag a range on the timeline."));
    } else {
        prof_session_set_mark(context->session);
    }
    show_states(context->actions);
}

static void change_range(GSimpleAction *action G_GNUC_UNUSED, GVariant *name, gpointer context)
{
    for (ProfRangeKind range = 0; range < G_N_ELEMENTS(range_names); range++)
        if (g_str_equal(range_names[range], g_variant_get_string(name, NULL)))
            set_range(context, range);
}

static void on_seconds_changed(GActionMap *actions)
{
    if (prof_session_get_options(context_of(actions)->session)->range == PROF_RANGE_LAST)
        set_range(context_of(actions), PROF_RANGE_LAST);
}

static void show_whole_run(GSimpleAction *action G_GNUC_UNUSED, GVariant *none G_GNUC_UNUSED,
                           gpointer context)
{
    set_range(context, PROF_RANGE_WHOLE);
}

static void mark(GSimpleAction *action G_GNUC_UNUSED, GVariant *none G_GNUC_UNUSED,
                 gpointer context)
{
    prof_session_set_mark(((Context *)context)->session);
}

static void change_threads(GSimpleAction *action, GVariant *apart, gpointer context)
{
    ProfViewOptions options = *prof_session_get_options(((Context *)context)->session);
    options.has_threads_apart = g_variant_get_boolean(apart);
    g_simple_action_set_state(action, apart);
    prof_session_set_options(((Context *)context)->session, &options);
}

static void change_folding(GSimpleAction *action, GVariant *folds, gpointer context)
{
    ProfViewOptions options = *prof_session_get_options(((Context *)context)->session);
    options.keeps_recursion = !g_variant_get_boolean(folds);
    g_simple_action_set_state(action, folds);
    prof_session_set_options(((Context *)context)->session, &options);
}

static void use_shown_as_baseline(GSimpleAction *action G_GNUC_UNUSED, GVariant *none G_GNUC_UNUSED,
                                  gpointer context)
{
    ProfSession *session = ((Context *)context)->session;
    const ProfViewModel *model = prof_session_get_model(session);
    g_autofree char *title = g_strdup_printf(
        _("the figures from %s to %s"), prof_format_timestamp(model->shown->covers.from, 1).text,
        prof_format_timestamp(model->shown->covers.to, 1).text);
    prof_session_set_baseline(session, model->shown, title);
    /* Start a new range here, or the baseline's own calls would dilute the change. */
    ProfRangeKind range = model->options.range;
    if (!model->whole->has_ended && (range == PROF_RANGE_WHOLE || range == PROF_RANGE_SINCE_MARK))
        prof_session_set_mark(session);
}

typedef struct {
    ProfSession *session;
    ProfTimedSnapshot *timed;
} Import;

static gboolean read_file(const char *path, gpointer import, ProfJob *job, GError **error)
{
    ProfSnapshot *snapshot = prof_load_one(path, &(ProfLoadOptions){.job = job}, error);
    if (snapshot)
        ((Import *)import)->timed = prof_timed_snapshot_new(snapshot, (ProfInterval){0});
    return snapshot != NULL;
}

static void on_file_read(GtkWidget *page G_GNUC_UNUSED, const char *name, gpointer data)
{
    g_autofree Import *import = data;
    g_autoptr(ProfTimedSnapshot) timed = import->timed;
    g_autofree char *title = name ? g_strdup_printf(_("“%s”"), name) : NULL;
    if (timed)
        prof_session_set_baseline(import->session, timed, title);
}

static void open_baseline(GSimpleAction *action G_GNUC_UNUSED, GVariant *none G_GNUC_UNUSED,
                          gpointer data)
{
    const Context *context = data;
    prof_file_dialog_run(
        context->page, &(ProfFileRequest){.title = _("Compare with a Snapshot"),
                                          .filter_name = _("Snapshots and Recordings"),
                                          .other_suffix = "prof",
                                          .suffix = "csv",
                                          .error_heading = _("Snapshot Not Opened"),
                                          .session = context->session,
                                          .job_title = _("Reading the baseline…"),
                                          .work = read_file,
                                          .finish = on_file_read,
                                          .data = g_memdup2(&(Import){.session = context->session},
                                                            sizeof(Import))});
}

static void clear_baseline(GSimpleAction *action G_GNUC_UNUSED, GVariant *none G_GNUC_UNUSED,
                           gpointer context)
{
    prof_session_set_baseline(((Context *)context)->session, NULL, NULL);
}

static void context_free(gpointer context)
{
    g_object_unref(((Context *)context)->session);
    g_free(context);
}

void prof_view_actions_add(GActionMap *actions, GtkWidget *page, ProfSession *session)
{
    static const GActionEntry entries[] = {
        {.name = "range", .parameter_type = "s", .state = "'whole'", .change_state = change_range},
        {.name = "whole-run", .activate = show_whole_run},
        {.name = "mark", .activate = mark},
        {.name = "threads-apart", .state = "false", .change_state = change_threads},
        {.name = "fold-recursion", .state = "true", .change_state = change_folding},
        {.name = "baseline-now", .activate = use_shown_as_baseline},
        {.name = "baseline-file", .activate = open_baseline},
        {.name = "clear-baseline", .activate = clear_baseline},
    };
    Context *context = g_memdup2(&(Context){page, g_object_ref(session), actions}, sizeof(Context));
    g_object_set_data_full(G_OBJECT(actions), "view-actions-context", context, context_free);
    g_action_map_add_action_entries(actions, entries, G_N_ELEMENTS(entries), context);
    g_signal_connect_object(session, "updated", G_CALLBACK(show_states), actions,
                            G_CONNECT_SWAPPED);
    prof_settings_watch("last-seconds", G_CALLBACK(on_seconds_changed), actions);
}
