#include "ui/app/programs-page.h"

#include "core/discovery/programs.h"
#include "core/view/columns.h"
#include "core/view/display-text.h"
#include "ui/common/labels.h"
#include "ui/common/sandbox.h"

#include <glib/gi18n.h>

/* The list is polled: a program's death changes no file, and the running times change anyway. */
#define REFRESH_MS 500

struct _ProfProgramsPage {
    GtkBox parent_instance;
    GtkStack *pages;
    GtkListBox *list;
    GtkLabel *folders;
    AdwPreferencesGroup *group;
    AdwStatusPage *far_end;
    GtkWidget *retry, *go_home;
    ProfLink *link;
    GPtrArray *programs;
    GHashTable *rows; /* by the segment's path */
    guint refresh_source;
};

G_DEFINE_FINAL_TYPE(ProfProgramsPage, prof_programs_page, GTK_TYPE_BOX)

static guint program_chosen_signal;

static GtkLabel *add_suffix_label(AdwActionRow *row, const char *key)
{
    GtkLabel *label = g_object_new(GTK_TYPE_LABEL, "valign", GTK_ALIGN_CENTER, NULL);
    adw_action_row_add_suffix(row, GTK_WIDGET(label));
    g_object_set_data(G_OBJECT(row), key, label);
    return label;
}

static GtkWidget *new_row(const ProfProgram *program)
{
    const ProfRun *run = &program->run;
    g_autofree char *title =
        prof_dup_markup(program->problem ? _("Unreadable Recording") : run->program);
    g_autofree char *detail = program->problem
                                  ? g_strdup(program->problem)
                                  : g_strdup_printf(_("pid %d · %s"), run->pid, run->command);
    g_autofree char *subtitle = prof_dup_markup(detail);
    AdwActionRow *row =
        g_object_new(ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle, "subtitle-lines",
                     program->problem ? 3 : 1, "activatable", !program->problem, NULL);
    g_object_set_data_full(G_OBJECT(row), "path", g_strdup(program->path), g_free);
    if (!program->problem) {
        gtk_widget_set_css_classes(GTK_WIDGET(add_suffix_label(row, "elapsed")),
                                   (const char *[]){"dim-label", "numeric", NULL});
        add_suffix_label(row, "state");
        adw_action_row_add_suffix(row, gtk_image_new_from_icon_name("go-next-symbolic"));
    }
    return GTK_WIDGET(row);
}

static void update_row(GObject *row, const ProfProgram *program)
{
    GtkLabel *state = g_object_get_data(row, "state");
    if (!state || program->problem)
        return;
    gtk_label_set_label(g_object_get_data(row, "elapsed"),
                        prof_format_elapsed(program->run.elapsed).text);
    prof_show_badge(state, _(prof_run_state_title(program->run.state)), program->run.state);
}

static int compare_rows(GtkListBoxRow *a, GtkListBoxRow *b, gpointer data G_GNUC_UNUSED)
{
    return GPOINTER_TO_INT(g_object_get_data(G_OBJECT(a), "position")) -
           GPOINTER_TO_INT(g_object_get_data(G_OBJECT(b), "position"));
}

/* Fills the status page that replaces the list while the link is down or has no programs. */
static void show_link_status(ProfProgramsPage *self, ProfLinkState state)
{
    const char *const titles[] = {[PROF_LINK_CONNECTING] = _("Connecting…"),
                                  [PROF_LINK_UP] = _("No Programs There"),
                                  [PROF_LINK_RECONNECTING] = _("Connection Lost"),
                                  [PROF_LINK_FAILED] = _("Cannot Connect")};
    const char *const hints[] = {
        [PROF_LINK_CONNECTING] = _("If it asks for a password, it does so in the terminal."),
        [PROF_LINK_UP] = _("A program appears here as soon as it uses libprof, as the same user "
                           "and with the same PROF_DIR."),
        [PROF_LINK_RECONNECTING] = _("Reconnecting…"),
        [PROF_LINK_FAILED] =
            _("That command has to work in a terminal, with prof-cli on the far end’s PATH.")};
    g_autofree char *problem = state == PROF_LINK_UP ? NULL : prof_link_dup_problem(self->link);
    g_autofree char *cause = prof_dup_printable(problem ? problem : "");
    g_autofree char *command = prof_dup_printable(prof_link_get_command(self->link));
    g_autofree char *markup =
        g_markup_printf_escaped("<tt>%s prof-cli stream</tt>\n\n<b>%s</b>%s%s", command, cause,
                                problem ? "\n\n" : "", hints[state]);
    adw_status_page_set_title(self->far_end, titles[state]);
    adw_status_page_set_description(self->far_end, markup);
    gtk_widget_set_visible(self->retry, state >= PROF_LINK_RECONNECTING);
}

static gboolean refresh(gpointer data)
{
    ProfProgramsPage *self = data;
    g_ptr_array_unref(self->programs);
    const GPtrArray *programs = self->programs =
        self->link ? prof_link_list_programs(self->link) : prof_programs_list();
    g_autoptr(GHashTable) gone = self->rows;
    self->rows = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < programs->len; i++) {
        const ProfProgram *program = programs->pdata[i];
        GtkWidget *row = g_hash_table_lookup(gone, program->path);
        if (!g_hash_table_remove(gone, program->path)) {
            row = new_row(program);
            gtk_list_box_append(self->list, row);
        }
        g_hash_table_insert(self->rows, g_object_get_data(G_OBJECT(row), "path"), row);
        g_object_set_data(G_OBJECT(row), "position", GUINT_TO_POINTER(i));
        update_row(G_OBJECT(row), program);
    }
    g_autoptr(GList) gone_rows = g_hash_table_get_values(gone);
    for (GList *row = gone_rows; row; row = row->next)
        gtk_list_box_remove(self->list, row->data);

    gtk_list_box_invalidate_sort(self->list);
    ProfLinkState state = self->link ? prof_link_get_state(self->link) : PROF_LINK_UP;
    if (self->link)
        show_link_status(self, state);
    gtk_stack_set_visible_child_name(self->pages, programs->len > 0 && state == PROF_LINK_UP
                                                      ? "list"
                                                  : self->link ? "link"
                                                               : "empty");
    return G_SOURCE_CONTINUE;
}

static void on_row_activated(ProfProgramsPage *self, GObject *row)
{
    g_signal_emit(self, program_chosen_signal, 0,
                  self->programs->pdata[GPOINTER_TO_UINT(g_object_get_data(row, "position"))]);
}

static void on_retry(ProfProgramsPage *self)
{
    prof_link_retry(self->link);
}

static void on_map(ProfProgramsPage *self)
{
    refresh(self);
    self->refresh_source = g_timeout_add(REFRESH_MS, refresh, self);
}

static void on_unmap(ProfProgramsPage *self)
{
    g_clear_handle_id(&self->refresh_source, g_source_remove);
}

static void prof_programs_page_finalize(GObject *object)
{
    ProfProgramsPage *self = PROF_PROGRAMS_PAGE(object);
    g_hash_table_unref(self->rows);
    g_ptr_array_unref(self->programs);
    g_clear_object(&self->link);
    G_OBJECT_CLASS(prof_programs_page_parent_class)->finalize(object);
}

static void prof_programs_page_class_init(ProfProgramsPageClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = prof_programs_page_finalize;
    program_chosen_signal =
        g_signal_new("program-chosen", PROF_TYPE_PROGRAMS_PAGE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                     NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/libprof/ProfViewer/app/programs-page.ui");
    gtk_widget_class_bind_template_child(widget_class, ProfProgramsPage, pages);
    gtk_widget_class_bind_template_child(widget_class, ProfProgramsPage, list);
    gtk_widget_class_bind_template_child(widget_class, ProfProgramsPage, folders);
    gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
    gtk_widget_class_bind_template_child(widget_class, ProfProgramsPage, group);
    gtk_widget_class_bind_template_child(widget_class, ProfProgramsPage, far_end);
    gtk_widget_class_bind_template_child(widget_class, ProfProgramsPage, retry);
    gtk_widget_class_bind_template_child(widget_class, ProfProgramsPage, go_home);
    gtk_widget_class_bind_template_callback(widget_class, on_retry);
    gtk_widget_class_bind_template_callback(widget_class, on_map);
    gtk_widget_class_bind_template_callback(widget_class, on_unmap);
}

static void prof_programs_page_init(ProfProgramsPage *self)
{
    self->rows = g_hash_table_new(g_str_hash, g_str_equal);
    self->programs = g_ptr_array_new();
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_list_box_set_sort_func(self->list, compare_rows, NULL, NULL);
    g_autofree char *folders = prof_programs_dup_folders();
    g_autofree char *note =
        prof_is_sandboxed()
            ? g_strdup(_("From its sandbox, the viewer sees only programs that record in "
                         "$XDG_RUNTIME_DIR/prof, as those in your desktop session do"))
            : g_strdup_printf(_("Watching %s"), folders);
    gtk_label_set_text(self->folders, note);
}

GtkWidget *prof_programs_page_new(ProfLink *link)
{
    ProfProgramsPage *self = g_object_new(PROF_TYPE_PROGRAMS_PAGE, NULL);
    if (link) {
        self->link = g_object_ref(link);
        g_autofree char *command = prof_dup_printable(prof_link_get_command(link));
        g_autofree char *title = g_markup_printf_escaped(_("Programs via %s"), command);
        adw_preferences_group_set_title(self->group, title);
        gtk_widget_set_visible(self->go_home, TRUE);
    }
    return GTK_WIDGET(self);
}
