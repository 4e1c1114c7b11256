#include "ui/session/status-bar.h"

#include "core/view/columns.h"
#include "core/view/display-text.h"
#include "ui/common/labels.h"
#include "ui/session/metric-chooser.h"
#include "ui/session/range-button.h"

#include <glib/gi18n.h>

struct _ProfStatusBar {
    GtkBox parent_instance;
    GtkLabel *program, *state, *summary, *loss_count, *loss_list;
    GtkWidget *paused, *losses, *stop, *rerun;
    GtkButton *sample;
    GtkImage *loss_icon;
    ProfMetricChooser *metric;
    ProfRangeButton *range;
};

G_DEFINE_FINAL_TYPE(ProfStatusBar, prof_status_bar, GTK_TYPE_BOX)

#define MAX_NAMES_LISTED 200

static int compare_losses(gconstpointer a, gconstpointer b)
{
    const ProfLoss *first = a, *second = b;
    int by_cause = (first->cause > second->cause) - (first->cause < second->cause);
    return by_cause ? by_cause : g_strcmp0(first->name, second->name);
}

/* Returns the losses of all runs, summed and sorted by cause and name. */
static GArray *sum_losses(const ProfSnapshot *snapshot)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(ProfLoss));
    for (const ProfRun *run = snapshot->runs; run; run = run->next)
        g_array_append_vals(all, run->losses, run->loss_count);
    g_array_sort(all, compare_losses);
    GArray *sums = g_array_new(FALSE, FALSE, sizeof(ProfLoss));
    for (guint i = 0; i < all->len; i++) {
        const ProfLoss *loss = &g_array_index(all, ProfLoss, i);
        if (i > 0 && compare_losses(loss, loss - 1) == 0)
            g_array_index(sums, ProfLoss, sums->len - 1).count += loss->count;
        else
            g_array_append_vals(sums, loss, 1);
    }
    return sums;
}

static void append_loss(GString *markup, const ProfLoss *loss, gboolean has_new_cause)
{
    g_autofree char *heading = g_markup_printf_escaped(
        "%s<b>%s</b>\n<span alpha='65%%'>%s</span>", markup->len > 0 ? "\n\n" : "",
        _(prof_loss_cause_meaning(loss->cause)), prof_loss_cause_name(loss->cause));
    g_autofree char *name = prof_dup_printable(loss->name ? loss->name : "");
    g_autofree char *line =
        g_markup_printf_escaped("\n%s × %s", prof_format_count(loss->count).text, name);
    g_string_append_printf(markup, "%s%s", has_new_cause ? heading : "", line);
}

static void show_losses(ProfStatusBar *self, const ProfSnapshot *snapshot)
{
    g_autoptr(GArray) losses = sum_losses(snapshot);
    gtk_widget_set_visible(self->losses, losses->len > 0);
    g_autoptr(GString) list = g_string_new(NULL);
    uint64_t total = 0; /* of those that cost time */
    guint causes = 0;
    for (guint i = 0; i < losses->len; i++) {
        const ProfLoss *loss = &g_array_index(losses, ProfLoss, i);
        gboolean has_new_cause = i == 0 || loss->cause != loss[-1].cause;
        total += prof_loss_cause_is_harmless(loss->cause) ? 0 : loss->count;
        causes += has_new_cause;
        if (has_new_cause || i < MAX_NAMES_LISTED)
            append_loss(list, loss, has_new_cause);
    }
    g_autofree char *count =
        total > 0 ? g_strdup_printf(g_dngettext(NULL, "%s Loss", "%s Losses", total),
                                    prof_format_count(total).text)
                  : g_strdup_printf(g_dngettext(NULL, "%u Note", "%u Notes", causes), causes);
    gtk_image_set_from_icon_name(self->loss_icon, total > 0 ? "dialog-warning-symbolic"
                                                            : "dialog-information-symbolic");
    (total > 0 ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(self->losses, "warning");
    gtk_label_set_label(self->loss_count, count);
    gtk_label_set_label(self->loss_list, list->str);
}

static void show_status(ProfStatusBar *self, ProfSession *session)
{
    const ProfViewModel *model = prof_session_get_model(session);
    if (!model)
        return;
    g_autofree char *program = prof_dup_printable(prof_session_get_name(session));
    gtk_label_set_label(self->program, program);
    gtk_widget_set_visible(self->paused, prof_session_get_paused(session));
    gtk_widget_set_visible(GTK_WIDGET(self->range), prof_session_has_timeline(session));
    show_losses(self, model->whole->snapshot);

    gboolean is_launched = prof_session_get_child(session) != NULL;
    gboolean is_running = prof_session_get_state(session) == PROF_RUN_RUNNING;
    gtk_widget_set_visible(self->stop, is_launched && is_running);
    gtk_widget_set_visible(self->rerun, is_launched && !is_running);
    gtk_button_set_label(self->sample, is_launched ? _("Run with Samples") : _("Sample"));

    ProfSourceStatus status = prof_session_describe(session);
    prof_show_badge(self->state, status.badge, status.badge_state);
    const char *sampler =
        prof_sample_source_title(prof_snapshot_sample_source(model->whole->snapshot));
    g_autofree char *summary = g_strjoin(" · ", status.summary, sampler ? _(sampler) : NULL, NULL);
    gtk_label_set_label(self->summary, summary);
    const ProfRun *run = model->whole->snapshot->runs;
    const char *clock = run ? prof_clock_title(run->clock) : NULL;
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->summary), clock ? _(clock) : NULL);
    g_free(status.summary);
}

void prof_status_bar_set_session(ProfStatusBar *self, ProfSession *session)
{
    prof_metric_chooser_set_session(self->metric, session);
    prof_range_button_set_session(self->range, session);
    g_signal_connect_object(session, "updated", G_CALLBACK(show_status), self, G_CONNECT_SWAPPED);
}

static void prof_status_bar_class_init(ProfStatusBarClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    g_type_ensure(PROF_TYPE_METRIC_CHOOSER);
    g_type_ensure(PROF_TYPE_RANGE_BUTTON);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/libprof/ProfViewer/session/status-bar.ui");
    gtk_widget_class_bind_template_child(widget_class, ProfStatusBar, program);
    gtk_widget_class_bind_template_child(widget_class, ProfStatusBar, state);
    gtk_widget_class_bind_template_child(widget_class, ProfStatusBar, paused);
    gtk_widget_class_bind_template_child(widget_class, ProfStatusBar, stop);
    gtk_widget_class_bind_template_child(widget_class, ProfStatusBar, rerun);
    gtk_widget_class_bind_template_child(widget_class, ProfStatusBar, sample);
    gtk_widget_class_bind_template_child(widget_class, ProfStatusBar, summary);
    gtk_widget_class_bind_template_child(widget_class, ProfStatusBar, losses);
    gtk_widget_class_bind_template_child(widget_class, ProfStatusBar, loss_count);
    gtk_widget_class_bind_template_child(widget_class, ProfStatusBar, loss_icon);
    gtk_widget_class_bind_template_child(widget_class, ProfStatusBar, loss_list);
    gtk_widget_class_bind_template_child(widget_class, ProfStatusBar, metric);
    gtk_widget_class_bind_template_child(widget_class, ProfStatusBar, range);
}

static void prof_status_bar_init(ProfStatusBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
