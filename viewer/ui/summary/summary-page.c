#include "ui/summary/summary-page.h"

#include "ui/common/settings.h"
#include "ui/common/steady-order.h"
#include "ui/summary/findings-list.h"
#include "ui/summary/names-list.h"
#include "ui/summary/wall-bars.h"

#include <glib/gi18n.h>

/* Sentences cannot be read while they change any faster. */
#define REFRESH_MS 1000

#define NAMES_IN_ALL 14

struct _ProfSummaryPage {
    AdwBin parent_instance;
    GtkLabel *scale, *legend, *verdict, *hint;
    ProfWallBars *bars;
    GtkWidget *lists, *no_findings, *opens_overview;
    ProfFindingsList *findings;
    ProfNamesList *zones, *spans, *commands, *functions;

    ProfSession *session;
    ProfSteadyOrder steady;
    guint rest_source; /* while it must not refresh */
    gboolean is_stale;
};

G_DEFINE_FINAL_TYPE(ProfSummaryPage, prof_summary_page, ADW_TYPE_BIN)

static void show_wall_time(ProfSummaryPage *self, const ProfViewModel *model)
{
    prof_wall_bars_show(self->bars, model->wall_times);
    g_autoptr(GString) scale = g_string_new(NULL);
    const ProfRun *runs = model->shown->snapshot->runs;
    if (model->wall_times->len > 0)
        g_string_printf(scale,
                        runs && runs->next ? _("Means over the processes, of %s of wall time")
                                           : _("Totals, of %s of wall time"),
                        prof_format_duration(prof_wall_bars_get_scale(self->bars)).text);
    guint more = model->wall_times_left_out;
    if (more > 0)
        g_string_append_printf(scale,
                               g_dngettext(NULL, " · the Overview has %u more track",
                                           " · the Overview has %u more tracks", more),
                               more);
    gtk_label_set_text(self->scale, scale->str);
    g_autofree char *legend = prof_wall_bars_dup_legend(self->bars);
    gtk_label_set_markup(self->legend, legend);
}

static void show_no_findings(ProfSummaryPage *self, const ProfViewModel *model)
{
    gtk_label_set_text(self->verdict,
                       model->whole->has_ended ? _("No findings") : _("No findings so far"));
    gboolean is_sampled = prof_snapshot_sample_source(model->whole->snapshot) != PROF_SAMPLED_NEVER;
    const char *more =
        model->options.range == PROF_RANGE_DRAGGED
            ? _("Idle gaps, builds, failures and samples are not judged in a dragged range.")
        : is_sampled ? NULL
                     : _("Samples would also show the functions inside and outside zones.");
    g_autofree char *hint =
        g_strjoin(" ", _("Nothing that libprof looks for takes much of this time."), more, NULL);
    gtk_label_set_text(self->hint, hint);
}

static void show_names(ProfSummaryPage *self, const ProfViewModel *model, gboolean holds)
{
    ProfNamesList *lists[] = {[PROF_LARGEST_ZONES] = self->zones,
                              [PROF_LARGEST_SPANS] = self->spans,
                              [PROF_LARGEST_COMMANDS] = self->commands,
                              [PROF_LARGEST_FUNCTIONS] = self->functions};
    guint in_use = 0;
    for (ProfLargest list = 0; list < G_N_ELEMENTS(lists); list++)
        in_use += model->largest[list]->len > 0;
    for (ProfLargest list = 0; list < G_N_ELEMENTS(lists); list++)
        prof_names_list_show(lists[list], self->session, list, NAMES_IN_ALL / MAX(in_use, 1),
                             holds);
}

static void on_rested(gpointer data);

static void refresh(ProfSummaryPage *self)
{
    const ProfViewModel *model = self->session ? prof_session_get_model(self->session) : NULL;
    if (!model || !gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;
    gboolean holds = prof_steady_order_is_in_use(&self->steady);
    show_wall_time(self, model);
    gtk_widget_set_visible(self->no_findings,
                           prof_findings_list_show(self->findings, self->session, holds) == 0);
    show_no_findings(self, model);
    show_names(self, model, holds);
    self->is_stale = FALSE;
    g_clear_handle_id(&self->rest_source, g_source_remove);
    if (prof_view_model_has_data(model))
        self->rest_source = g_timeout_add_once(REFRESH_MS, on_rested, self);
}

static void on_updated(ProfSummaryPage *self)
{
    self->is_stale = TRUE;
    if (!self->rest_source || prof_session_get_state(self->session) != PROF_RUN_RUNNING)
        refresh(self);
}

static void on_rested(gpointer data)
{
    ProfSummaryPage *self = data;
    self->rest_source = 0;
    if (self->is_stale)
        refresh(self);
}

void prof_summary_page_set_session(ProfSummaryPage *self, ProfSession *session)
{
    self->session = g_object_ref(session);
    g_signal_connect_object(session, "updated", G_CALLBACK(on_updated), self, G_CONNECT_SWAPPED);
    g_signal_connect_after(self, "map", G_CALLBACK(refresh), NULL);
    g_signal_connect_object(adw_style_manager_get_default(), "notify", G_CALLBACK(on_updated), self,
                            G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    prof_steady_order_init(&self->steady, self->lists, G_CALLBACK(on_updated), self);
}

static void prof_summary_page_dispose(GObject *object)
{
    ProfSummaryPage *self = PROF_SUMMARY_PAGE(object);
    g_clear_handle_id(&self->rest_source, g_source_remove);
    G_OBJECT_CLASS(prof_summary_page_parent_class)->dispose(object);
}

static void prof_summary_page_finalize(GObject *object)
{
    g_clear_object(&PROF_SUMMARY_PAGE(object)->session);
    G_OBJECT_CLASS(prof_summary_page_parent_class)->finalize(object);
}

static void prof_summary_page_class_init(ProfSummaryPageClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = prof_summary_page_dispose;
    G_OBJECT_CLASS(class)->finalize = prof_summary_page_finalize;
    g_type_ensure(PROF_TYPE_FINDINGS_LIST);
    g_type_ensure(PROF_TYPE_NAMES_LIST);
    g_type_ensure(PROF_TYPE_WALL_BARS);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/libprof/ProfViewer/summary/summary-page.ui");
    gtk_widget_class_bind_template_child(widget_class, ProfSummaryPage, scale);
    gtk_widget_class_bind_template_child(widget_class, ProfSummaryPage, legend);
    gtk_widget_class_bind_template_child(widget_class, ProfSummaryPage, verdict);
    gtk_widget_class_bind_template_child(widget_class, ProfSummaryPage, hint);
    gtk_widget_class_bind_template_child(widget_class, ProfSummaryPage, bars);
    gtk_widget_class_bind_template_child(widget_class, ProfSummaryPage, lists);
    gtk_widget_class_bind_template_child(widget_class, ProfSummaryPage, no_findings);
    gtk_widget_class_bind_template_child(widget_class, ProfSummaryPage, opens_overview);
    gtk_widget_class_bind_template_child(widget_class, ProfSummaryPage, findings);
    gtk_widget_class_bind_template_child(widget_class, ProfSummaryPage, zones);
    gtk_widget_class_bind_template_child(widget_class, ProfSummaryPage, spans);
    gtk_widget_class_bind_template_child(widget_class, ProfSummaryPage, commands);
    gtk_widget_class_bind_template_child(widget_class, ProfSummaryPage, functions);
}

static void prof_summary_page_init(ProfSummaryPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    g_settings_bind(prof_settings(), "opens-overview", self->opens_overview, "active",
                    G_SETTINGS_BIND_DEFAULT);
}
