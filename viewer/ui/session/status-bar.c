#include "ui/session/status-bar.h"

#include "core/view/columns.h"
#include "core/view/display-text.h"
#include "segment/ticks.h"
#include "ui/common/labels.h"
#include "ui/session/metric-chooser.h"
#include "ui/session/range-button.h"

#include <glib/gi18n.h>

struct _ProfStatusBar {
    GtkBox parent_instance;
    GtkLabel *program, *state, *summary, *loss_count, *loss_list;
    GtkWidget *paused, *losses, *stop, *rerun;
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

/* Those of all runs by cause and name, with equal ones added up. */
static GArray *gather_losses(const ProfSnapshot *snapshot)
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
    g_autofree char *heading = g_markup_printf_escaped("%s<b>%s</b>", markup->len > 0 ? "\n\n" : "",
                                                       _(prof_loss_cause_meaning(loss->cause)));
    g_autofree char *name = prof_dup_printable(loss->name ? loss->name : "");
    g_autofree char *line =
        g_markup_printf_escaped("\n%s × %s", prof_format_count(loss->count).text, name);
    g_string_append_printf(markup, "%s%s", has_new_cause ? heading : "", line);
}

static void show_losses(ProfStatusBar *self, const ProfSnapshot *snapshot)
{
    g_autoptr(GArray) losses = gather_losses(snapshot);
    gtk_widget_set_visible(self->losses, losses->len > 0);
    g_autoptr(GString) list = g_string_new(NULL);
    uint64_t total = 0;
    for (guint i = 0; i < losses->len; i++) {
        const ProfLoss *loss = &g_array_index(losses, ProfLoss, i);
        gboolean has_new_cause = i == 0 || loss->cause != loss[-1].cause;
        total += loss->count;
        if (has_new_cause || i < MAX_NAMES_LISTED)
            append_loss(list, loss, has_new_cause);
    }
    g_autofree char *count = g_strdup_printf(g_dngettext(NULL, "%s Loss", "%s Losses", total),
                                             prof_format_count(total).text);
    gtk_label_set_label(self->loss_count, count);
    gtk_label_set_label(self->loss_list, list->str);
}

static char *summarise_run(const ProfRun *run, ProfRunState state)
{
    ProfShortText elapsed =
        prof_format_elapsed(prof_ns_between(run->start_ticks, run->end_ticks, run->tick_rate));
    if (state != run->state)
        return g_strdup_printf(_("Showing the first %s · resume to see the rest"), elapsed.text);
    if (state == PROF_RUN_RUNNING)
        return g_strdup_printf(_("%s · pid %d"), elapsed.text, run->pid);
    if (state == PROF_RUN_EXITED)
        return g_strdup_printf(_("The program exited after %s"), elapsed.text);
    if (run->generation > 0)
        return g_strdup(_("The program was killed or crashed"));
    return g_strdup_printf(_("The program was killed or crashed; the figures cover its first %s"),
                           elapsed.text);
}

static char *summarise_child(ProfChildState child, gboolean has_survivor)
{
    ProfShortText elapsed = prof_format_elapsed(child.elapsed);
    if (child.is_running)
        return g_strdup_printf(_("%s · pid %d"), elapsed.text, child.pid);
    if (has_survivor)
        return g_strdup(_("The command has ended, but a process that it started is running"));
    if (child.signal && child.was_stopped)
        return g_strdup_printf(_("Stopped after %s"), elapsed.text);
    if (child.signal)
        return g_strdup_printf(_("Ended by a signal after %s: %s"), elapsed.text,
                               g_strsignal(child.signal));
    return g_strdup_printf(_("Exit status %d after %s"), child.exit_status, elapsed.text);
}

/* Adds what the program has done to its own recording, and frees `summary`. */
static void show_summary(ProfStatusBar *self, char *summary, const ProfSnapshot *snapshot)
{
    const ProfRun *reset = NULL;
    gboolean is_paused = FALSE;
    for (const ProfRun *run = snapshot->runs; run; run = run->next) {
        reset = !reset && run->generation > 0 ? run : reset;
        is_paused |= run->is_paused;
    }
    g_autoptr(GString) text = g_string_new(summary);
    if (reset)
        g_string_append_printf(text, _(" · figures cover %s, since a reset"),
                               prof_format_elapsed(reset->elapsed).text);
    if (is_paused)
        g_string_append(text, _(" · the program has paused recording"));
    gtk_label_set_label(self->summary, text->str);
    g_free(summary);
}

static void show_child(ProfStatusBar *self, ProfChildState child, gboolean has_live_run,
                       const ProfSnapshot *snapshot)
{
    gboolean has_survivor = has_live_run || child.has_survivors;
    show_summary(self, summarise_child(child, has_survivor), snapshot);
    if (child.is_running || has_survivor)
        prof_show_badge(self->state, child.was_stopped ? _("Stopping") : _("Running"),
                        PROF_RUN_RUNNING);
    else if (child.was_stopped)
        prof_show_badge(self->state, _("Stopped"), PROF_RUN_EXITED);
    else if (child.signal || child.exit_status)
        prof_show_badge(self->state, child.signal ? _("Died") : _("Failed"), PROF_RUN_DIED);
    else
        prof_show_badge(self->state, _("Exited"), PROF_RUN_EXITED);
}

static char *summarise_files(const ProfSnapshot *snapshot)
{
    const ProfRun *first = snapshot->runs;
    g_autoptr(GHashTable) rank_set = g_hash_table_new(NULL, NULL);
    guint runs = 0, dead = 0;
    uint64_t longest = 0;
    g_autoptr(GString) text =
        g_string_new(*first->program ? first->program : _("An unnamed program"));
    for (const ProfRun *run = first; run; run = run->next, runs++) {
        if (run->rank >= 0)
            g_hash_table_add(rank_set, GINT_TO_POINTER(run->rank));
        dead += run->state == PROF_RUN_DIED;
        longest = MAX(longest, run->elapsed);
    }
    guint ranks = g_hash_table_size(rank_set);
    if (ranks > 1)
        g_string_append_printf(text, g_dngettext(NULL, " · %u rank", " · %u ranks", ranks), ranks);
    else if (runs > 1)
        g_string_append_printf(text, g_dngettext(NULL, " · %u run", " · %u runs", runs), runs);
    else if (*first->host)
        g_string_append_printf(text, " · %s", first->host);
    if (!first->lacks_elapsed)
        g_string_append_printf(text, " · %s", prof_format_elapsed(longest).text);
    if (dead > 0 && runs > 1)
        g_string_append_printf(text, g_dngettext(NULL, " · %u died", " · %u died", dead), dead);
    else if (dead > 0 || first->state == PROF_RUN_RUNNING)
        g_string_append(text, dead > 0 ? _(" · it died") : _(" · it was still running"));
    g_autoptr(GDateTime) taken =
        g_date_time_new_from_unix_local((gint64)(first->taken_at / PROF_NS_PER_SECOND));
    g_autofree char *date =
        taken && first->taken_at ? g_date_time_format(taken, "%Y-%m-%d %H:%M") : NULL;
    if (date || *first->taken_as_written)
        g_string_append_printf(text, " · %s", date ? date : first->taken_as_written);
    return prof_dup_printable(text->str);
}

static char *summarise_attached(ProfSession *session, const ProfRun *run)
{
    ProfLink *link = prof_session_get_link(session);
    if (prof_session_outlives_its_file(session))
        return g_strdup(
            link
                ? _("The program ended while the connection was down; these are the last figures "
                    "that came")
                : _("The recording’s file was cut short; these are the last figures read from it"));
    g_autofree char *summary = summarise_run(run, prof_session_get_state(session));
    g_autofree char *command = link ? prof_dup_printable(prof_link_get_command(link)) : NULL;
    return link ? g_strdup_printf(_("%s · via %s"), summary, command) : g_steal_pointer(&summary);
}

static void show_status(ProfStatusBar *self, ProfSession *session)
{
    const ProfViewModel *model = prof_session_get_model(session);
    if (!model)
        return;
    const ProfSnapshot *snapshot = model->whole->snapshot;
    ProfRunState state = prof_session_get_state(session);
    ProfChild *child = prof_session_get_child(session);
    g_autofree char *program = prof_dup_printable(prof_session_get_name(session));
    gtk_label_set_label(self->program, program);
    gtk_widget_set_visible(self->paused, prof_session_get_paused(session));
    show_losses(self, snapshot);
    if (child) {
        gtk_widget_set_visible(self->stop, state == PROF_RUN_RUNNING);
        gtk_widget_set_visible(self->rerun, state != PROF_RUN_RUNNING);
        show_child(self, prof_child_get_state(child),
                   state == PROF_RUN_RUNNING && prof_snapshot_has_running_run(snapshot), snapshot);
        return;
    }
    gtk_widget_set_visible(GTK_WIDGET(self->range), prof_session_has_timeline(session));
    if (prof_session_get_files(session)) {
        show_summary(self, summarise_files(snapshot), snapshot);
        prof_show_badge(self->state, _("Saved"), PROF_RUN_EXITED);
        return;
    }
    show_summary(self, summarise_attached(session, snapshot->runs), snapshot);
    if (prof_session_is_cut_off(session))
        prof_show_badge(self->state, _("Disconnected"), PROF_RUN_DIED);
    else
        prof_show_badge(self->state, _(prof_run_state_title(state)), state);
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
    gtk_widget_class_bind_template_child(widget_class, ProfStatusBar, summary);
    gtk_widget_class_bind_template_child(widget_class, ProfStatusBar, losses);
    gtk_widget_class_bind_template_child(widget_class, ProfStatusBar, loss_count);
    gtk_widget_class_bind_template_child(widget_class, ProfStatusBar, loss_list);
    gtk_widget_class_bind_template_child(widget_class, ProfStatusBar, metric);
    gtk_widget_class_bind_template_child(widget_class, ProfStatusBar, range);
}

static void prof_status_bar_init(ProfStatusBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
