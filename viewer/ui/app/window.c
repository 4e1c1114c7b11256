#include "ui/app/window.h"

#include "core/launch/recent-commands.h"
#include "core/source/launched-source.h"
#include "ui/app/launch-dialog.h"
#include "ui/app/switcher.h"
#include "ui/app/tab.h"
#include "ui/common/drawing.h"
#include "ui/common/sandbox.h"
#include "ui/common/settings.h"

#include <glib/gi18n.h>

/* A window below this width is narrow. It is in line heights, so that large text counts as a
 * smaller window. */
#define NARROW_WIDTH_LINES 60
#define CROWDED_WIDTH_LINES 90 /* below it, the views' icons go above their names */

struct _ProfWindow {
    AdwApplicationWindow parent_instance;
    AdwHeaderBar *header;
    AdwViewSwitcher *switcher;
    GtkWidget *switcher_frame; /* lets the window shrink before the switcher has adapted */
    GtkWidget *list_tools, *start_tools, *end_tools, *pause_button, *save_label;
    AdwTabView *tabs;

    ProfSessionPage *page; /* (nullable) the selected tab's, which the header bar acts on */
    GSimpleAction *details;
    gboolean is_narrow, is_crowded;
    gboolean looks_narrow; /* as last adapted to */
    guint adapt_source;
};

G_DEFINE_FINAL_TYPE(ProfWindow, prof_window, ADW_TYPE_APPLICATION_WINDOW)

static ProfTab *selected_tab(ProfWindow *self)
{
    AdwTabPage *page = self->tabs ? adw_tab_view_get_selected_page(self->tabs) : NULL;
    return page ? PROF_TAB(adw_tab_page_get_child(page)) : NULL;
}

static ProfWindow *window_of(ProfTab *tab)
{
    return PROF_WINDOW(gtk_widget_get_root(GTK_WIDGET(tab)));
}

static void show_details(ProfWindow *self)
{
    g_autoptr(GVariant) shown = g_action_get_state(G_ACTION(self->details));
    if (self->page)
        prof_session_page_show_details(self->page, g_variant_get_boolean(shown));
}

static void show_selected_tab(ProfWindow *self)
{
    ProfTab *tab = selected_tab(self);
    if (!tab)
        return;
    const char *program = prof_tab_get_program(tab), *ending = prof_tab_get_ending(tab);
    g_autofree char *title =
        !program ? g_strdup(g_get_application_name())
        : ending ? g_strdup_printf("%s – %s (%s)", program, g_get_application_name(), ending)
                 : g_strdup_printf("%s – %s", program, g_get_application_name());
    gtk_window_set_title(GTK_WINDOW(self), title);

    ProfSessionPage *page = prof_tab_get_page(tab);
    if (g_set_weak_pointer(&self->page, page) || !page) {
        gtk_widget_insert_action_group(GTK_WIDGET(self), "session",
                                       page ? prof_session_page_get_actions(page) : NULL);
        prof_switcher_set_stack(self->switcher, page ? prof_session_page_get_views(page) : NULL);
        adw_header_bar_set_title_widget(self->header, page ? self->switcher_frame : NULL);
    }
    gtk_widget_set_visible(self->list_tools, !page);
    gtk_widget_set_visible(self->start_tools, page != NULL);
    gtk_widget_set_visible(self->end_tools, page != NULL);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "win.go-back", page != NULL);
    show_details(self);
}

static void on_tab_changed(ProfWindow *self, ProfTab *tab)
{
    const char *program = prof_tab_get_program(tab), *ending = prof_tab_get_ending(tab);
    g_autofree char *title = ending ? g_strdup_printf("%s (%s)", program, ending)
                                    : g_strdup(program ? program : _("Programs"));
    adw_tab_page_set_title(adw_tab_view_get_page(self->tabs, GTK_WIDGET(tab)), title);
    show_selected_tab(self);
}

static ProfTab *add_tab(ProfWindow *self)
{
    ProfTab *tab = prof_tab_new();
    if (selected_tab(self) && prof_tab_get_link(selected_tab(self)))
        prof_tab_set_link(tab, prof_tab_get_link(selected_tab(self)));
    adw_tab_view_set_selected_page(self->tabs, adw_tab_view_append(self->tabs, GTK_WIDGET(tab)));
    g_signal_connect_object(tab, "changed", G_CALLBACK(on_tab_changed), self, G_CONNECT_SWAPPED);
    on_tab_changed(self, tab);
    return tab;
}

static void close_tab(ProfTab *tab)
{
    ProfWindow *self = window_of(tab);
    prof_tab_show_programs(tab);
    adw_tab_view_close_page(self->tabs, adw_tab_view_get_page(self->tabs, GTK_WIDGET(tab)));
}

static gboolean on_close_page(ProfWindow *self, AdwTabPage *page)
{
    ProfTab *tab = PROF_TAB(adw_tab_page_get_child(page));
    gboolean is_last = adw_tab_view_get_n_pages(self->tabs) == 1;
    gboolean stays = is_last || prof_tab_ask_before(tab, close_tab);
    if (stays)
        adw_tab_view_set_selected_page(self->tabs, page);
    adw_tab_view_close_page_finish(self->tabs, page, !stays);
    if (is_last)
        gtk_window_close(GTK_WINDOW(self));
    return TRUE;
}

static void continue_closing(ProfTab *tab)
{
    prof_tab_show_programs(tab);
    gtk_window_close(GTK_WINDOW(window_of(tab)));
}

static gboolean prof_window_close_request(GtkWindow *window)
{
    ProfWindow *self = PROF_WINDOW(window);
    for (int i = 0; i < adw_tab_view_get_n_pages(self->tabs); i++) {
        AdwTabPage *page = adw_tab_view_get_nth_page(self->tabs, i);
        if (prof_tab_ask_before(PROF_TAB(adw_tab_page_get_child(page)), continue_closing)) {
            adw_tab_view_set_selected_page(self->tabs, page);
            return TRUE;
        }
    }
    int width, height;
    gtk_window_get_default_size(window, &width, &height);
    g_settings_set_int(prof_settings(), "window-width", width);
    g_settings_set_int(prof_settings(), "window-height", height);
    g_settings_set_boolean(prof_settings(), "window-maximized", gtk_window_is_maximized(window));
    return GTK_WINDOW_CLASS(prof_window_parent_class)->close_request(window);
}

static void go_back(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                    GVariant *none G_GNUC_UNUSED)
{
    ProfTab *tab = selected_tab(PROF_WINDOW(widget));
    if (!prof_tab_ask_before(tab, prof_tab_show_programs))
        prof_tab_show_programs(tab);
}

static void new_tab(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                    GVariant *none G_GNUC_UNUSED)
{
    add_tab(PROF_WINDOW(widget));
}

static void close_selected_tab(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                               GVariant *none G_GNUC_UNUSED)
{
    g_autoptr(ProfWindow) self = g_object_ref(PROF_WINDOW(widget));
    adw_tab_view_close_page(self->tabs, adw_tab_view_get_selected_page(self->tabs));
}

void prof_window_show_session(ProfWindow *self, ProfSession *session)
{
    prof_tab_show_session(self->page ? add_tab(self) : selected_tab(self), session);
}

void prof_window_show_child(ProfWindow *self, ProfChild *child)
{
    prof_recent_commands_add(prof_child_get_launch(child)->command);
    g_autoptr(ProfSession) session = prof_session_new(prof_launched_source_new(child));
    prof_window_show_session(self, session);
}

void prof_window_show_link(ProfWindow *self, ProfLink *link)
{
    prof_tab_set_link(self->page ? add_tab(self) : selected_tab(self), link);
}

static void disconnect(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                       GVariant *none G_GNUC_UNUSED)
{
    prof_window_show_link(PROF_WINDOW(widget), NULL);
}

static void launch(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                   GVariant *none G_GNUC_UNUSED)
{
    if (prof_is_sandboxed()) {
        prof_sandbox_explain_launching(GTK_WINDOW(widget), NULL);
        return;
    }
    GtkWindow *dialog = prof_launch_dialog_new(GTK_WINDOW(widget));
    g_signal_connect_object(dialog, "launched", G_CALLBACK(prof_window_show_child), widget,
                            G_CONNECT_SWAPPED);
    gtk_window_present(dialog);
}

ProfSession *prof_window_get_session(ProfWindow *self)
{
    return self->page ? prof_session_page_get_session(self->page) : NULL;
}

static void show_pause(ProfWindow *self)
{
    gboolean paused = gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(self->pause_button));
    const char *text = paused ? _("Resume Updates") : _("Pause Updates");
    gtk_button_set_icon_name(GTK_BUTTON(self->pause_button), paused
                                                                 ? "media-playback-start-symbolic"
                                                                 : "media-playback-pause-symbolic");
    gtk_widget_set_tooltip_text(self->pause_button, text);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->pause_button),
                                   GTK_ACCESSIBLE_PROPERTY_LABEL, text, -1);
}

/* A narrow window starts without the details, and what is chosen there is not remembered. */
static void change_details(ProfWindow *self, GVariant *shown)
{
    g_simple_action_set_state(self->details, shown);
    if (!self->is_narrow)
        g_settings_set_value(prof_settings(), "show-details", shown);
    show_details(self);
}

static void adapt_to_width(gpointer data)
{
    ProfWindow *self = data;
    self->adapt_source = 0;
    adw_view_switcher_set_policy(self->switcher, self->is_crowded ? ADW_VIEW_SWITCHER_POLICY_NARROW
                                                                  : ADW_VIEW_SWITCHER_POLICY_WIDE);
    if (self->is_narrow == self->looks_narrow)
        return;
    self->looks_narrow = self->is_narrow;
    gtk_widget_set_visible(self->save_label, !self->is_narrow);
    g_simple_action_set_state(
        self->details,
        g_variant_new_boolean(!self->is_narrow &&
                              g_settings_get_boolean(prof_settings(), "show-details")));
    show_details(self);
}

static void prof_window_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    ProfWindow *self = PROF_WINDOW(widget);
    GTK_WIDGET_CLASS(prof_window_parent_class)->size_allocate(widget, width, height, baseline);
    gboolean was_narrow = self->is_narrow, was_crowded = self->is_crowded;
    self->is_narrow = width < NARROW_WIDTH_LINES * prof_line_height(widget);
    self->is_crowded = width < CROWDED_WIDTH_LINES * prof_line_height(widget);
    if ((self->is_narrow != was_narrow || self->is_crowded != was_crowded) && !self->adapt_source)
        self->adapt_source = g_idle_add_once(adapt_to_width, self);
}

static void prof_window_dispose(GObject *object)
{
    ProfWindow *self = PROF_WINDOW(object);
    g_clear_handle_id(&self->adapt_source, g_source_remove);
    g_clear_weak_pointer(&self->page);
    g_clear_object(&self->details);
    if (self->tabs)
        prof_switcher_set_stack(self->switcher, NULL);
    gtk_widget_insert_action_group(GTK_WIDGET(self), "session", NULL);
    self->tabs = NULL;
    G_OBJECT_CLASS(prof_window_parent_class)->dispose(object);
}

static void prof_window_class_init(ProfWindowClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = prof_window_dispose;
    GTK_WINDOW_CLASS(class)->close_request = prof_window_close_request;
    widget_class->size_allocate = prof_window_size_allocate;
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/libprof/ProfViewer/app/window.ui");
    gtk_widget_class_bind_template_child(widget_class, ProfWindow, header);
    gtk_widget_class_bind_template_child(widget_class, ProfWindow, switcher);
    gtk_widget_class_bind_template_child(widget_class, ProfWindow, switcher_frame);
    gtk_widget_class_bind_template_child(widget_class, ProfWindow, list_tools);
    gtk_widget_class_bind_template_child(widget_class, ProfWindow, start_tools);
    gtk_widget_class_bind_template_child(widget_class, ProfWindow, end_tools);
    gtk_widget_class_bind_template_child(widget_class, ProfWindow, pause_button);
    gtk_widget_class_bind_template_child(widget_class, ProfWindow, save_label);
    gtk_widget_class_bind_template_child(widget_class, ProfWindow, tabs);
    gtk_widget_class_bind_template_callback(widget_class, show_selected_tab);
    gtk_widget_class_bind_template_callback(widget_class, on_close_page);
    gtk_widget_class_install_action(widget_class, "win.disconnect", NULL, disconnect);
    gtk_widget_class_install_action(widget_class, "win.go-back", NULL, go_back);
    gtk_widget_class_install_action(widget_class, "win.launch", NULL, launch);
    gtk_widget_class_install_action(widget_class, "win.new-tab", NULL, new_tab);
    gtk_widget_class_install_action(widget_class, "win.close-tab", NULL, close_selected_tab);
}

static void prof_window_init(ProfWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->details = g_simple_action_new_stateful("details", NULL, g_variant_new_boolean(TRUE));
    g_signal_connect_swapped(self->details, "change-state", G_CALLBACK(change_details), self);
    g_action_map_add_action(G_ACTION_MAP(self), G_ACTION(self->details));
    g_signal_connect_swapped(self->pause_button, "toggled", G_CALLBACK(show_pause), self);
    /* These keys belong to the view switcher (Alt+digit) and the table (Ctrl+Home and Ctrl+End). */
    adw_tab_view_remove_shortcuts(
        self->tabs, ADW_TAB_VIEW_SHORTCUT_ALT_DIGITS | ADW_TAB_VIEW_SHORTCUT_ALT_ZERO |
                        ADW_TAB_VIEW_SHORTCUT_CONTROL_HOME | ADW_TAB_VIEW_SHORTCUT_CONTROL_END |
                        ADW_TAB_VIEW_SHORTCUT_CONTROL_SHIFT_HOME |
                        ADW_TAB_VIEW_SHORTCUT_CONTROL_SHIFT_END);
    gtk_window_set_default_size(GTK_WINDOW(self),
                                g_settings_get_int(prof_settings(), "window-width"),
                                g_settings_get_int(prof_settings(), "window-height"));
    if (g_settings_get_boolean(prof_settings(), "window-maximized"))
        gtk_window_maximize(GTK_WINDOW(self));
    show_pause(self);
    self->looks_narrow = TRUE;
    adapt_to_width(self);
    add_tab(self);
}

ProfWindow *prof_window_new(GtkApplication *application)
{
    return g_object_new(PROF_TYPE_WINDOW, "application", application, NULL);
}
