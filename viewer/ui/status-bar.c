#include "ui/status-bar.h"

#include "core/columns.h"
#include "ui/wording.h"

#include <glib/gi18n.h>

struct _ProfStatusBar {
    GtkBox parent_instance;
    GtkLabel *program, *state, *summary, *loss_count, *loss_list;
    GtkWidget *paused, *losses;
};

G_DEFINE_FINAL_TYPE(ProfStatusBar, prof_status_bar, GTK_TYPE_BOX)

static gboolean has_cause(const ProfLoss *losses, size_t count, ProfLossCause cause)
{
    for (size_t i = 0; i < count; i++)
        if (losses[i].cause == cause)
            return TRUE;
    return FALSE;
}

static void append_cause(GString *markup, const ProfRun *run, ProfLossCause cause)
{
    g_autofree char *heading = g_markup_printf_escaped("%s<b>%s</b>", markup->len > 0 ? "\n\n" : "",
                                                       prof_describe_loss(cause));
    g_string_append(markup, heading);
    for (const ProfLoss *loss = run->losses; loss < run->losses + run->loss_count; loss++) {
        if (loss->cause != cause)
            continue;
        g_autofree char *name = prof_dup_printable(loss->name ? loss->name : "");
        g_autofree char *line =
            g_markup_printf_escaped("\n%s × %s", prof_format_count(loss->count).text, name);
        g_string_append(markup, line);
    }
}

static void show_losses(ProfStatusBar *self, const ProfRun *run)
{
    gtk_widget_set_visible(self->losses, run->loss_count > 0);
    g_autoptr(GString) list = g_string_new(NULL);
    uint64_t total = 0;
    for (size_t i = 0; i < run->loss_count; i++) {
        total += run->losses[i].count;
        if (!has_cause(run->losses, i, run->losses[i].cause))
            append_cause(list, run, run->losses[i].cause);
    }
    g_autofree char *count = g_strdup_printf(g_dngettext(NULL, "%s Loss", "%s Losses", total),
                                             prof_format_count(total).text);
    gtk_label_set_label(self->loss_count, count);
    gtk_label_set_label(self->loss_list, list->str);
}

static char *summarise(const ProfRun *run, ProfRunState state)
{
    ProfLabel elapsed = prof_format_elapsed(run->elapsed);
    if (state != run->state)
        return g_strdup_printf(_("Showing the first %s · resume to see the rest"), elapsed.text);
    if (state == PROF_RUN_RUNNING)
        return g_strdup_printf(_("%s · pid %d"), elapsed.text, run->pid);
    if (state == PROF_RUN_EXITED)
        return g_strdup_printf(_("The program exited after %s"), elapsed.text);
    return g_strdup_printf(_("The program was killed or crashed; the figures cover its first %s"),
                           elapsed.text);
}

static void show_status(ProfStatusBar *self, ProfSession *session)
{
    const ProfRun *run = prof_session_get_run(session);
    if (!run)
        return;
    ProfRunState state = prof_session_get_state(session);
    g_autofree char *program = prof_dup_printable(run->program);
    g_autofree char *summary = summarise(run, state);
    gtk_label_set_label(self->program, program);
    gtk_label_set_label(self->summary, summary);
    gtk_widget_set_visible(self->paused, prof_session_get_paused(session));
    prof_show_state(self->state, state);
    show_losses(self, run);
}

void prof_status_bar_set_session(ProfStatusBar *self, ProfSession *session)
{
    g_signal_connect_object(session, "updated", G_CALLBACK(show_status), self, G_CONNECT_SWAPPED);
}

static void prof_status_bar_class_init(ProfStatusBarClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/libprof/ProfViewer/status-bar.ui");
    gtk_widget_class_bind_template_child(widget_class, ProfStatusBar, program);
    gtk_widget_class_bind_template_child(widget_class, ProfStatusBar, state);
    gtk_widget_class_bind_template_child(widget_class, ProfStatusBar, paused);
    gtk_widget_class_bind_template_child(widget_class, ProfStatusBar, summary);
    gtk_widget_class_bind_template_child(widget_class, ProfStatusBar, losses);
    gtk_widget_class_bind_template_child(widget_class, ProfStatusBar, loss_count);
    gtk_widget_class_bind_template_child(widget_class, ProfStatusBar, loss_list);
}

static void prof_status_bar_init(ProfStatusBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
