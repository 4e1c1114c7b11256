#include "ui/session-page.h"

#include "ui/details.h"
#include "ui/flame-pane.h"
#include "ui/kernels-page.h"
#include "ui/output-page.h"
#include "ui/save-dialog.h"
#include "ui/status-bar.h"
#include "ui/table.h"
#include "ui/wording.h"

#include <glib/gi18n.h>

struct _ProfSessionPage {
    GtkBox parent_instance;
    GtkWidget *pause_button, *notice_bar;
    GtkLabel *notice;
    AdwStatusPage *empty;
    AdwViewStackPage *output_tab;
    ProfOutputPage *output;
    ProfStatusBar *status_bar;
    GtkStack *content;
    AdwViewStack *views;
    ProfFlamePane *flame_pane;
    ProfTable *table;
    ProfKernelsPage *kernels;
    ProfDetails *details;

    ProfSession *session;
    GSimpleActionGroup *actions;
    gboolean has_saved_the_end, has_seen_the_end;
};

G_DEFINE_FINAL_TYPE(ProfSessionPage, prof_session_page, GTK_TYPE_BOX)

static guint save_finished_signal, rerun_signal;

static void on_saved(GObject *page, GAsyncResult *result, gpointer was_the_end)
{
    g_autofree char *name = prof_save_dialog_finish(result);
    PROF_SESSION_PAGE(page)->has_saved_the_end |= name && was_the_end;
    g_signal_emit(page, save_finished_signal, 0, name);
}

static void save(GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED,
                 gpointer data)
{
    ProfSessionPage *self = data;
    ProfReading *reading = prof_session_get_reading(self->session);
    prof_save_dialog_run(GTK_WIDGET(self), reading, on_saved, GINT_TO_POINTER(reading->has_ended));
}

static void change_pause(GSimpleAction *action, GVariant *state, gpointer data)
{
    ProfSessionPage *self = data;
    gboolean paused = g_variant_get_boolean(state);
    g_simple_action_set_state(action, state);
    gtk_button_set_icon_name(GTK_BUTTON(self->pause_button), paused
                                                                 ? "media-playback-start-symbolic"
                                                                 : "media-playback-pause-symbolic");
    gtk_widget_set_tooltip_text(self->pause_button,
                                paused ? _("Resume Updates") : _("Pause Updates"));
    prof_session_set_paused(self->session, paused);
}

static void change_scale(GSimpleAction *action, GVariant *state, gpointer data)
{
    ProfSessionPage *self = data;
    gboolean logarithmic = g_str_equal(g_variant_get_string(state, NULL), "log");
    g_simple_action_set_state(action, state);
    prof_details_set_logarithmic(self->details, logarithmic);
    prof_kernels_page_set_logarithmic(self->kernels, logarithmic);
}

static void show_page(GSimpleAction *action G_GNUC_UNUSED, GVariant *name, gpointer data)
{
    ProfSessionPage *self = data;
    const char *page = g_variant_get_string(name, NULL);
    if (!g_str_equal(page, "output") || prof_session_get_child(self->session))
        adw_view_stack_set_visible_child_name(self->views, page);
}

static void stop(GSimpleAction *action, GVariant *parameter G_GNUC_UNUSED, gpointer data)
{
    g_simple_action_set_enabled(action, FALSE);
    prof_child_stop(prof_session_get_child(PROF_SESSION_PAGE(data)->session));
}

static void rerun(GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED,
                  gpointer data)
{
    g_autoptr(ProfSessionPage) self = g_object_ref(data);
    g_signal_emit(self, rerun_signal, 0);
}

static gboolean zoom_back(GtkWidget *widget, GVariant *arguments G_GNUC_UNUSED,
                          gpointer data G_GNUC_UNUSED)
{
    return prof_flame_pane_zoom_back(PROF_SESSION_PAGE(widget)->flame_pane);
}

static void enable(ProfSessionPage *self, const char *action, gboolean enabled)
{
    g_simple_action_set_enabled(
        G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self->actions), action)), enabled);
}

static gboolean has_data(const ProfReading *reading)
{
    return reading && reading->snapshot->tracks->node_count > 0;
}

static void choose_content(ProfSessionPage *self)
{
    /* The page also changes as the views are taken down. */
    if (!gtk_widget_get_root(GTK_WIDGET(self)))
        return;
    const ProfReading *reading = prof_session_get_reading(self->session);
    gboolean shows_output =
        adw_view_stack_get_visible_child(self->views) == GTK_WIDGET(self->output);
    gtk_widget_set_visible(GTK_WIDGET(self->details), !shows_output);
    if (reading)
        gtk_stack_set_visible_child_name(self->content,
                                         has_data(reading) || shows_output ? "views" : "empty");
}

static void show_child(ProfSessionPage *self, ProfChild *child, const ProfReading *reading)
{
    gboolean is_running = prof_session_get_state(self->session) == PROF_RUN_RUNNING;
    enable(self, "stop", is_running && !prof_child_get_state(child).was_stopped);
    enable(self, "rerun", !is_running);
    adw_status_page_set_title(self->empty, reading->has_ended ? _("Nothing Recorded")
                                                              : _("Nothing Recorded Yet"));

    g_autofree char *notice =
        prof_launch_explain(prof_child_get_launch(child), reading->snapshot, reading->has_ended);
    gtk_widget_set_visible(self->notice_bar, notice != NULL);
    if (notice && !g_str_equal(notice, gtk_label_get_text(self->notice)))
        gtk_label_set_text(self->notice, notice);

    /* Then its output is all that there is to see. */
    if (reading->has_ended && !self->has_seen_the_end && !has_data(reading))
        adw_view_stack_set_visible_child(self->views, GTK_WIDGET(self->output));
    self->has_seen_the_end = reading->has_ended;
}

static void show_title(ProfSessionPage *self, const ProfReading *reading)
{
    GtkWindow *window = GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self)));
    g_autofree char *program = prof_dup_printable(prof_session_get_name(self->session));
    ProfChild *child = prof_session_get_child(self->session);
    ProfRunState state = !child ? prof_session_get_state(self->session)
                         : prof_child_get_state(child).signal ? PROF_RUN_DIED
                                                              : PROF_RUN_EXITED;
    g_autofree char *title =
        reading->has_ended ? g_strdup_printf("%s – %s (%s)", program, g_get_application_name(),
                                             prof_describe_state(state))
                           : g_strdup_printf("%s – %s", program, g_get_application_name());
    if (window && g_strcmp0(gtk_window_get_title(window), title) != 0)
        gtk_window_set_title(window, title);
}

static void on_updated(ProfSessionPage *self)
{
    const ProfReading *reading = prof_session_get_reading(self->session);
    enable(self, "save", reading && reading->snapshot->runs);
    enable(self, "pause",
           reading && (!reading->has_ended || prof_session_get_paused(self->session)));
    if (!reading)
        return;
    if (prof_session_get_child(self->session))
        show_child(self, prof_session_get_child(self->session), reading);
    choose_content(self);
    show_title(self, reading);
}

ProfLeavingCost prof_session_page_get_leaving_cost(ProfSessionPage *self)
{
    ProfRunState state = prof_session_get_state(self->session);
    ProfChild *child = prof_session_get_child(self->session);
    if (child && state == PROF_RUN_RUNNING)
        return PROF_LEAVING_STOPS_THE_PROGRAM;
    /* A paused reading says nothing of what came after it. */
    const ProfReading *reading = prof_session_get_reading(self->session);
    gboolean is_only_copy =
        child ? has_data(reading) || (reading && !reading->has_ended)
              : state == PROF_RUN_EXITED &&
                    !g_file_test(prof_session_get_path(self->session), G_FILE_TEST_EXISTS);
    return is_only_copy && !self->has_saved_the_end ? PROF_LEAVING_LOSES_THE_FIGURES
                                                    : PROF_LEAVING_IS_FREE;
}

ProfSession *prof_session_page_get_session(ProfSessionPage *self)
{
    return self->session;
}

GActionGroup *prof_session_page_get_actions(ProfSessionPage *self)
{
    return G_ACTION_GROUP(self->actions);
}

ProfSessionPage *prof_session_page_new(ProfSession *session)
{
    ProfSessionPage *self = g_object_new(PROF_TYPE_SESSION_PAGE, NULL);
    self->session = g_object_ref(session);
    prof_status_bar_set_session(self->status_bar, session);
    prof_flame_pane_set_session(self->flame_pane, session);
    prof_table_set_session(self->table, session);
    prof_kernels_page_set_session(self->kernels, session);
    prof_details_set_session(self->details, session);
    ProfChild *child = prof_session_get_child(session);
    adw_view_stack_page_set_visible(self->output_tab, child != NULL);
    if (child)
        prof_output_page_set_child(self->output, child);
    enable(self, "stop", FALSE);
    enable(self, "rerun", FALSE);
    g_signal_connect_object(session, "updated", G_CALLBACK(on_updated), self, G_CONNECT_SWAPPED);
    return self;
}

static void prof_session_page_finalize(GObject *object)
{
    ProfSessionPage *self = PROF_SESSION_PAGE(object);
    g_clear_object(&self->actions);
    g_clear_object(&self->session);
    G_OBJECT_CLASS(prof_session_page_parent_class)->finalize(object);
}

static void prof_session_page_class_init(ProfSessionPageClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = prof_session_page_finalize;
    save_finished_signal = g_signal_new("save-finished", PROF_TYPE_SESSION_PAGE, G_SIGNAL_RUN_LAST,
                                        0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
    rerun_signal = g_signal_new("rerun", PROF_TYPE_SESSION_PAGE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);
    g_type_ensure(PROF_TYPE_DETAILS);
    g_type_ensure(PROF_TYPE_OUTPUT_PAGE);
    g_type_ensure(PROF_TYPE_FLAME_PANE);
    g_type_ensure(PROF_TYPE_KERNELS_PAGE);
    g_type_ensure(PROF_TYPE_STATUS_BAR);
    g_type_ensure(PROF_TYPE_TABLE);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/libprof/ProfViewer/session-page.ui");
    gtk_widget_class_bind_template_child(widget_class, ProfSessionPage, pause_button);
    gtk_widget_class_bind_template_child(widget_class, ProfSessionPage, status_bar);
    gtk_widget_class_bind_template_child(widget_class, ProfSessionPage, content);
    gtk_widget_class_bind_template_child(widget_class, ProfSessionPage, views);
    gtk_widget_class_bind_template_child(widget_class, ProfSessionPage, flame_pane);
    gtk_widget_class_bind_template_child(widget_class, ProfSessionPage, table);
    gtk_widget_class_bind_template_child(widget_class, ProfSessionPage, kernels);
    gtk_widget_class_bind_template_child(widget_class, ProfSessionPage, details);
    gtk_widget_class_bind_template_child(widget_class, ProfSessionPage, notice_bar);
    gtk_widget_class_bind_template_child(widget_class, ProfSessionPage, notice);
    gtk_widget_class_bind_template_child(widget_class, ProfSessionPage, empty);
    gtk_widget_class_bind_template_child(widget_class, ProfSessionPage, output_tab);
    gtk_widget_class_bind_template_child(widget_class, ProfSessionPage, output);
}

static void prof_session_page_init(ProfSessionPage *self)
{
    static const GActionEntry entries[] = {
        {.name = "save", .activate = save},
        {.name = "pause", .state = "false", .change_state = change_pause},
        {.name = "scale", .parameter_type = "s", .state = "'linear'", .change_state = change_scale},
        {.name = "page", .parameter_type = "s", .activate = show_page},
        {.name = "stop", .activate = stop},
        {.name = "rerun", .activate = rerun},
    };
    self->actions = g_simple_action_group_new();
    g_action_map_add_action_entries(G_ACTION_MAP(self->actions), entries, G_N_ELEMENTS(entries),
                                    self);
    gtk_widget_init_template(GTK_WIDGET(self));
    g_signal_connect_object(self->views, "notify::visible-child", G_CALLBACK(choose_content), self,
                            G_CONNECT_SWAPPED);

    /* Managed, so that it works wherever the focus is, but after popovers have had their turn. */
    GtkShortcutController *keys = GTK_SHORTCUT_CONTROLLER(gtk_shortcut_controller_new());
    gtk_shortcut_controller_set_scope(keys, GTK_SHORTCUT_SCOPE_MANAGED);
    gtk_shortcut_controller_add_shortcut(
        keys, gtk_shortcut_new(gtk_keyval_trigger_new(GDK_KEY_Escape, 0),
                               gtk_callback_action_new(zoom_back, NULL, NULL)));
    gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(keys));
}
