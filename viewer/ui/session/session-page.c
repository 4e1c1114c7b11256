#include "ui/session/session-page.h"

#include "core/session/restart-watcher.h"
#include "ui/code/code-page.h"
#include "ui/common/chart.h"
#include "ui/common/jump.h"
#include "ui/common/messages.h"
#include "ui/common/settings.h"
#include "ui/details/details.h"
#include "ui/flame/flame-pane.h"
#include "ui/kernels/kernels-page.h"
#include "ui/session/banners.h"
#include "ui/session/output-page.h"
#include "ui/session/save-dialog.h"
#include "ui/session/status-bar.h"
#include "ui/session/view-actions.h"
#include "ui/summary/summary-page.h"
#include "ui/table/table.h"
#include "ui/timeline/timeline-page.h"

#include <glib/gi18n.h>

struct _ProfSessionPage {
    GtkBox parent_instance;
    ProfStatusBar *status_bar;
    GtkSearchBar *search_bar;
    GtkEditable *search_entry;
    ProfBanners *banners;
    GtkStack *content;
    GtkSpinner *spinner;
    AdwStatusPage *empty;
    AdwViewStack *views;
    AdwViewStackPage *timeline_tab, *output_tab;
    ProfSummaryPage *summary;
    ProfFlamePane *flame_pane;
    ProfTable *table;
    ProfKernelsPage *kernels;
    ProfTimelinePage *timeline;
    ProfOutputPage *output;
    ProfCodePage *code;
    ProfDetails *details;

    ProfSession *session;
    ProfRestartWatcher *restart;
    GActionMap *actions;
    ProfInterval saved; /* what the last saved snapshot covers */
    gboolean wants_details, wants_rerun, has_saved_the_end, has_seen_the_end;
};

G_DEFINE_FINAL_TYPE(ProfSessionPage, prof_session_page, GTK_TYPE_BOX)

static guint save_finished_signal, rerun_signal, rerun_sampled_signal, restarted_signal;

static void on_saved(GtkWidget *page, ProfTimedSnapshot *saved)
{
    ProfSessionPage *self = PROF_SESSION_PAGE(page);
    /* A range never counts as having ended. */
    self->has_saved_the_end |= saved && saved->has_ended;
    if (saved)
        self->saved = saved->covers;
    g_signal_emit(page, save_finished_signal, 0, saved != NULL);
}

/* Each format except CSV has an action named after it, such as "save-trace". */
static void save(GSimpleAction *action, GVariant *none G_GNUC_UNUSED, gpointer data)
{
    ProfSessionPage *self = data;
    const ProfViewModel *model = prof_session_get_model(self->session);
    const char *name = g_action_get_name(G_ACTION(action)), *format = strchr(name, '-');
    prof_ask_to_save(data, self->session,
                     g_str_equal(name, "save-whole") ? model->whole : model->shown,
                     format ? format + 1 : "csv", on_saved);
}

static void change_pause(GSimpleAction *action, GVariant *state, gpointer data)
{
    g_simple_action_set_state(action, state);
    prof_session_set_paused(PROF_SESSION_PAGE(data)->session, g_variant_get_boolean(state));
}

static gboolean is_showing(ProfSessionPage *self, gpointer view)
{
    return adw_view_stack_get_visible_child(self->views) == view;
}

static void show_view(ProfSessionPage *self, const char *name)
{
    GtkWidget *view = adw_view_stack_get_child_by_name(self->views, name);
    if (view && adw_view_stack_page_get_visible(adw_view_stack_get_page(self->views, view)))
        adw_view_stack_set_visible_child_name(self->views, name);
    if (is_showing(self, self->timeline))
        gtk_widget_grab_focus(GTK_WIDGET(prof_timeline_page_get_chart(self->timeline)));
}

static void show_page(GSimpleAction *action G_GNUC_UNUSED, GVariant *name, gpointer self)
{
    show_view(self, g_variant_get_string(name, NULL));
}

static void reveal(GSimpleAction *action G_GNUC_UNUSED, GVariant *part, gpointer self)
{
    show_view(self, "kernels");
    prof_kernels_page_reveal(PROF_SESSION_PAGE(self)->kernels, g_variant_get_string(part, NULL));
}

static void on_call_shown(ProfSessionPage *self)
{
    show_view(self, "timeline");
}

static void show_max(GSimpleAction *action G_GNUC_UNUSED, GVariant *none G_GNUC_UNUSED,
                     gpointer data)
{
    ProfSession *session = PROF_SESSION_PAGE(data)->session;
    prof_jump_to_max(data, session, prof_session_get_selection(session));
}

static void edit_source(GSimpleAction *action G_GNUC_UNUSED, GVariant *none G_GNUC_UNUSED,
                        gpointer data)
{
    prof_code_page_edit(PROF_SESSION_PAGE(data)->code);
}

static void export_picture(GSimpleAction *action G_GNUC_UNUSED, GVariant *none G_GNUC_UNUSED,
                           gpointer data)
{
    GtkWidget *chart = prof_chart_find(data);
    if (chart)
        gtk_widget_activate_action(chart, "chart.save", NULL);
    else
        prof_show_toast(data, _("No chart is in view"));
}

static void on_search_changed(ProfSessionPage *self)
{
    gboolean is_open = gtk_search_bar_get_search_mode(self->search_bar);
    if (!self->session)
        return;
    /* The summary has nothing to search. */
    if (is_open && is_showing(self, self->summary))
        show_view(self, "overview");
    prof_session_set_search(self->session,
                            is_open ? gtk_editable_get_text(self->search_entry) : NULL);
    prof_action_enable(self->actions, "find", prof_session_get_search(self->session)->key != NULL);
}

static void start_search(GSimpleAction *action G_GNUC_UNUSED, GVariant *none G_GNUC_UNUSED,
                         gpointer data)
{
    ProfSessionPage *self = data;
    gtk_search_bar_set_search_mode(self->search_bar, TRUE);
    gtk_widget_grab_focus(GTK_WIDGET(self->search_entry));
    gtk_editable_select_region(self->search_entry, 0, -1);
}

static void find(GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter, gpointer data)
{
    ProfSessionPage *self = data;
    int direction = g_variant_get_int32(parameter) < 0 ? -1 : 1;
    if (is_showing(self, self->timeline)) {
        if (!prof_timeline_find(prof_timeline_page_get_chart(self->timeline), direction))
            prof_show_toast(self, _("No call in the history matches"));
        return;
    }
    show_view(self, "overview");
    if (!prof_table_select_match(self->table, direction))
        prof_show_toast(self, _("No name matches"));
}

static void find_next(ProfSessionPage *self)
{
    g_action_group_activate_action(G_ACTION_GROUP(self->actions), "find", g_variant_new_int32(1));
}

static void stop(GSimpleAction *action, GVariant *none G_GNUC_UNUSED, gpointer data)
{
    g_simple_action_set_enabled(action, FALSE);
    prof_child_stop(prof_session_get_child(PROF_SESSION_PAGE(data)->session));
}

static void rerun(GSimpleAction *action G_GNUC_UNUSED, GVariant *none G_GNUC_UNUSED, gpointer data)
{
    g_autoptr(ProfSessionPage) self = g_object_ref(data);
    /* The whole of this run becomes the next one's baseline, and a pause hides its end. So unpause,
     * and rerun once the end has arrived. */
    self->wants_rerun = !prof_session_get_model(self->session)->whole->has_ended;
    if (self->wants_rerun)
        g_action_group_change_action_state(G_ACTION_GROUP(self->actions), "pause",
                                           g_variant_new_boolean(FALSE));
    else if (self->restart)
        g_signal_emit(self, restarted_signal, 0, prof_restart_watcher_get_session(self->restart));
    else
        g_signal_emit(self, rerun_signal, 0);
}

static void sample(GSimpleAction *action G_GNUC_UNUSED, GVariant *none G_GNUC_UNUSED, gpointer data)
{
    g_autoptr(ProfSessionPage) self = g_object_ref(data);
    g_autoptr(GError) error = NULL;
    if (prof_session_get_child(self->session))
        g_signal_emit(self, rerun_sampled_signal, 0);
    else if (!prof_session_sample(self->session, &error))
        prof_show_error(self, _("Cannot Sample"), error);
}

static void rerun_if_still_shown(gpointer data)
{
    g_autoptr(ProfSessionPage) self = data;
    if (self->wants_rerun && gtk_widget_get_root(GTK_WIDGET(self)))
        rerun(NULL, NULL, self);
}

static void show_restart(ProfSessionPage *self)
{
    gboolean is_offered = prof_restart_watcher_get_session(self->restart) != NULL;
    prof_banners_offer_restart(self->banners, is_offered);
    prof_action_enable(self->actions, "rerun", is_offered);
}

static void decline_restart(GSimpleAction *action G_GNUC_UNUSED, GVariant *none G_GNUC_UNUSED,
                            gpointer data)
{
    ProfSessionPage *self = data;
    if (self->restart) {
        prof_restart_watcher_decline(self->restart);
        show_restart(self);
    }
}

static gboolean on_escape(GtkWidget *widget, GVariant *none G_GNUC_UNUSED,
                          gpointer data G_GNUC_UNUSED)
{
    ProfSessionPage *self = PROF_SESSION_PAGE(widget);
    if (prof_flame_pane_zoom_back(self->flame_pane))
        return TRUE;
    gboolean was_searching = gtk_search_bar_get_search_mode(self->search_bar);
    gtk_search_bar_set_search_mode(self->search_bar, FALSE);
    return was_searching;
}

static void choose_content(ProfSessionPage *self)
{
    /* The visible view also changes while the page is being destroyed. */
    if (!gtk_widget_get_root(GTK_WIDGET(self)))
        return;
    const ProfViewModel *model = prof_session_get_model(self->session);
    gboolean shows_output = is_showing(self, self->output);
    gtk_widget_set_visible(GTK_WIDGET(self->details), self->wants_details && !shows_output &&
                                                          !is_showing(self, self->summary));
    gtk_spinner_set_spinning(self->spinner, !model);
    if (model)
        gtk_stack_set_visible_child_name(
            self->content, prof_view_model_has_data(model) || shows_output ? "views" : "empty");
}

void prof_session_page_show_details(ProfSessionPage *self, gboolean shown)
{
    self->wants_details = shown;
    choose_content(self);
}

static void show_child(ProfSessionPage *self, ProfChild *child, const ProfViewModel *model)
{
    gboolean is_running = prof_session_get_state(self->session) == PROF_RUN_RUNNING;
    gboolean has_ended = model->whole->has_ended;
    prof_action_enable(self->actions, "stop",
                       is_running && !prof_child_get_state(child).was_stopped);
    prof_action_enable(self->actions, "rerun", !is_running);
    adw_status_page_set_title(self->empty,
                              has_ended ? _("Nothing Recorded") : _("Nothing Recorded Yet"));
    /* A command that ended without recording anything has only its output to show. */
    if (has_ended && !self->has_seen_the_end && !prof_view_model_has_data(model))
        show_view(self, "output");
    self->has_seen_the_end = has_ended;
    if (has_ended && self->wants_rerun)
        g_idle_add_once(rerun_if_still_shown, g_object_ref(self));
}

static void on_updated(ProfSessionPage *self)
{
    const ProfViewModel *model = prof_session_get_model(self->session);
    ProfChild *child = prof_session_get_child(self->session);
    gboolean can_save =
        model && model->whole->snapshot->runs && !model->whole->snapshot->has_merged_runs;
    gboolean has_timeline = prof_session_has_timeline(self->session);
    prof_action_enable(self->actions, "save", can_save && model->shown->snapshot->runs);
    prof_action_enable(self->actions, "save-folded", can_save && model->shown->snapshot->runs);
    prof_action_enable(self->actions, "save-whole", can_save);
    prof_action_enable(self->actions, "save-prof", can_save && has_timeline);
    prof_action_enable(self->actions, "save-trace", can_save && has_timeline);
    adw_view_stack_page_set_visible(self->timeline_tab, has_timeline);
    prof_action_enable(self->actions, "pause",
                       model &&
                           (!model->whole->has_ended || prof_session_get_paused(self->session)));
    prof_action_enable(self->actions, "sample",
                       child ? model && model->whole->has_ended &&
                                   !prof_child_get_launch(child)->sampler
                             : prof_session_can_sample(self->session));
    if (model && child) {
        show_child(self, child, model);
    } else if (model && model->whole->has_ended && !self->restart &&
               prof_session_may_restart(self->session)) {
        self->restart = prof_restart_watcher_new(model->whole->snapshot->runs);
        g_signal_connect_object(self->restart, "found", G_CALLBACK(show_restart), self,
                                G_CONNECT_SWAPPED);
    }
    choose_content(self);
}

ProfLeavingCost prof_session_page_get_leaving_cost(ProfSessionPage *self)
{
    ProfLeavingCost cost = prof_session_get_leaving_cost(self->session);
    const ProfViewModel *model = prof_session_get_model(self->session);
    /* Saving the latest figures is enough if no later ones can come, as when a link is down. A
     * pause only delays them. */
    gboolean has_saved_the_latest = model && !prof_session_get_paused(self->session) &&
                                    model->whole->covers.from == self->saved.from &&
                                    model->whole->covers.to == self->saved.to;
    return cost != PROF_LEAVING_STOPS_THE_PROGRAM &&
                   (self->has_saved_the_end || has_saved_the_latest)
               ? PROF_LEAVING_IS_FREE
               : cost;
}

ProfSession *prof_session_page_get_session(ProfSessionPage *self)
{
    return self->session;
}

AdwViewStack *prof_session_page_get_views(ProfSessionPage *self)
{
    return self->views;
}

GActionGroup *prof_session_page_get_actions(ProfSessionPage *self)
{
    return G_ACTION_GROUP(self->actions);
}

void prof_session_page_continue_from(ProfSessionPage *self, ProfSessionPage *earlier)
{
    prof_session_continue_from(self->session, earlier->session);
    if (prof_view_model_has_data(prof_session_get_model(earlier->session)))
        show_view(self, adw_view_stack_get_visible_child_name(earlier->views));
}

static void limit_history(ProfSessionPage *self)
{
    if (!prof_session_is_saved(self->session))
        prof_history_set_limit(prof_session_get_history(self->session),
                               (size_t)g_settings_get_uint(prof_settings(), "history-size") << 20);
}

ProfSessionPage *prof_session_page_new(ProfSession *session)
{
    ProfSessionPage *self = g_object_new(PROF_TYPE_SESSION_PAGE, NULL);
    self->session = g_object_ref(session);
    prof_view_actions_add(self->actions, GTK_WIDGET(self), session);
    prof_status_bar_set_session(self->status_bar, session);
    prof_banners_set_session(self->banners, session);
    prof_summary_page_set_session(self->summary, session);
    prof_flame_pane_set_session(self->flame_pane, session);
    prof_table_set_session(self->table, session);
    prof_kernels_page_set_session(self->kernels, session);
    prof_timeline_page_set_session(self->timeline, session);
    prof_code_page_set_session(self->code, session);
    prof_details_set_session(self->details, session);
    ProfChild *child = prof_session_get_child(session);
    adw_view_stack_page_set_visible(self->output_tab, child != NULL);
    if (child)
        prof_output_page_set_child(self->output, child);
    prof_action_enable(self->actions, "stop", FALSE);
    prof_action_enable(self->actions, "rerun", FALSE);
    prof_action_enable(self->actions, "find", FALSE);
    if (g_settings_get_boolean(prof_settings(), "opens-overview"))
        show_view(self, "overview");
    prof_settings_watch("history-size", G_CALLBACK(limit_history), self);
    limit_history(self);
    g_signal_connect_object(session, "updated", G_CALLBACK(on_updated), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "call-shown", G_CALLBACK(on_call_shown), self,
                            G_CONNECT_SWAPPED);
    return self;
}

static void prof_session_page_finalize(GObject *object)
{
    ProfSessionPage *self = PROF_SESSION_PAGE(object);
    g_clear_object(&self->actions);
    g_clear_object(&self->restart);
    g_clear_object(&self->session);
    G_OBJECT_CLASS(prof_session_page_parent_class)->finalize(object);
}

static void prof_session_page_class_init(ProfSessionPageClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = prof_session_page_finalize;
    save_finished_signal = g_signal_new("save-finished", PROF_TYPE_SESSION_PAGE, G_SIGNAL_RUN_LAST,
                                        0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_BOOLEAN);
    rerun_signal = g_signal_new("rerun", PROF_TYPE_SESSION_PAGE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);
    rerun_sampled_signal = g_signal_new("rerun-sampled", PROF_TYPE_SESSION_PAGE, G_SIGNAL_RUN_LAST,
                                        0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    restarted_signal = g_signal_new("restarted", PROF_TYPE_SESSION_PAGE, G_SIGNAL_RUN_LAST, 0, NULL,
                                    NULL, NULL, G_TYPE_NONE, 1, PROF_TYPE_SESSION);
    g_type_ensure(PROF_TYPE_BANNERS);
    g_type_ensure(PROF_TYPE_CODE_PAGE);
    g_type_ensure(PROF_TYPE_DETAILS);
    g_type_ensure(PROF_TYPE_OUTPUT_PAGE);
    g_type_ensure(PROF_TYPE_FLAME_PANE);
    g_type_ensure(PROF_TYPE_KERNELS_PAGE);
    g_type_ensure(PROF_TYPE_STATUS_BAR);
    g_type_ensure(PROF_TYPE_SUMMARY_PAGE);
    g_type_ensure(PROF_TYPE_TABLE);
    g_type_ensure(PROF_TYPE_TIMELINE_PAGE);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/libprof/ProfViewer/session/session-page.ui");
    gtk_widget_class_bind_template_child(widget_class, ProfSessionPage, status_bar);
    gtk_widget_class_bind_template_child(widget_class, ProfSessionPage, search_bar);
    gtk_widget_class_bind_template_child(widget_class, ProfSessionPage, search_entry);
    gtk_widget_class_bind_template_child(widget_class, ProfSessionPage, banners);
    gtk_widget_class_bind_template_child(widget_class, ProfSessionPage, content);
    gtk_widget_class_bind_template_child(widget_class, ProfSessionPage, spinner);
    gtk_widget_class_bind_template_child(widget_class, ProfSessionPage, empty);
    gtk_widget_class_bind_template_child(widget_class, ProfSessionPage, views);
    gtk_widget_class_bind_template_child(widget_class, ProfSessionPage, output_tab);
    gtk_widget_class_bind_template_child(widget_class, ProfSessionPage, timeline_tab);
    gtk_widget_class_bind_template_child(widget_class, ProfSessionPage, summary);
    gtk_widget_class_bind_template_child(widget_class, ProfSessionPage, flame_pane);
    gtk_widget_class_bind_template_child(widget_class, ProfSessionPage, table);
    gtk_widget_class_bind_template_child(widget_class, ProfSessionPage, kernels);
    gtk_widget_class_bind_template_child(widget_class, ProfSessionPage, timeline);
    gtk_widget_class_bind_template_child(widget_class, ProfSessionPage, output);
    gtk_widget_class_bind_template_child(widget_class, ProfSessionPage, code);
    gtk_widget_class_bind_template_child(widget_class, ProfSessionPage, details);
    gtk_widget_class_bind_template_callback(widget_class, on_search_changed);
    gtk_widget_class_bind_template_callback(widget_class, find_next);
}

static void prof_session_page_init(ProfSessionPage *self)
{
    static const GActionEntry entries[] = {
        {.name = "save", .activate = save},
        {.name = "save-whole", .activate = save},
        {.name = "save-prof", .activate = save},
        {.name = "save-trace", .activate = save},
        {.name = "save-folded", .activate = save},
        {.name = "export", .activate = export_picture},
        {.name = "pause", .state = "false", .change_state = change_pause},
        {.name = "page", .parameter_type = "s", .activate = show_page},
        {.name = "reveal", .parameter_type = "s", .activate = reveal},
        {.name = "show-max", .activate = show_max},
        {.name = "edit-source", .activate = edit_source},
        {.name = "start-search", .activate = start_search},
        {.name = "find", .parameter_type = "i", .activate = find},
        {.name = "stop", .activate = stop},
        {.name = "rerun", .activate = rerun},
        {.name = "sample", .activate = sample},
        {.name = "decline-restart", .activate = decline_restart},
    };
    self->saved = PROF_NO_INTERVAL;
    self->actions = G_ACTION_MAP(g_simple_action_group_new());
    g_action_map_add_action_entries(self->actions, entries, G_N_ELEMENTS(entries), self);
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_search_bar_connect_entry(self->search_bar, self->search_entry);
    g_autoptr(GPropertyAction) search =
        g_property_action_new("search", self->search_bar, "search-mode-enabled");
    g_action_map_add_action(self->actions, G_ACTION(search));
    g_signal_connect_object(self->views, "notify::visible-child", G_CALLBACK(choose_content), self,
                            G_CONNECT_SWAPPED);

    /* The scope is managed, so that Esc works wherever the focus is, but reaches popovers first. */
    GtkShortcutController *keys = GTK_SHORTCUT_CONTROLLER(gtk_shortcut_controller_new());
    gtk_shortcut_controller_set_scope(keys, GTK_SHORTCUT_SCOPE_MANAGED);
    gtk_shortcut_controller_add_shortcut(
        keys, gtk_shortcut_new(gtk_keyval_trigger_new(GDK_KEY_Escape, 0),
                               gtk_callback_action_new(on_escape, NULL, NULL)));
    gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(keys));
}
