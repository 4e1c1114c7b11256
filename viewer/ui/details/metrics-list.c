#include "ui/details/metrics-list.h"

#include "core/view/columns.h"
#include "core/view/display-text.h"
#include "snapshot/model/thread-states.h"
#include "ui/common/labels.h"

#include <glib/gi18n.h>

/* Any further metrics can still be reached through the metric chooser. */
#define MAX_ROWS 12
#define FIGURE_CHARS 7

static const ProfStatistic shown[] = {PROF_STAT_MIN, PROF_STAT_MEAN, PROF_STAT_MAX};

typedef struct {
    GtkWidget *box;
    GtkInscription *name, *figures[G_N_ELEMENTS(shown)];
} Row;

struct _ProfMetricsList {
    GtkBox parent_instance;
    Row rows[MAX_ROWS];
};

G_DEFINE_FINAL_TYPE(ProfMetricsList, prof_metrics_list, GTK_TYPE_BOX)

static Row append_row(ProfMetricsList *self)
{
    Row row = {.box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 3),
               .name = g_object_new(GTK_TYPE_INSCRIPTION, "hexpand", TRUE, "text-overflow",
                                    GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END, NULL)};
    gtk_box_append(GTK_BOX(row.box), GTK_WIDGET(row.name));
    for (size_t i = 0; i < G_N_ELEMENTS(shown); i++) {
        row.figures[i] =
            g_object_new(GTK_TYPE_INSCRIPTION, "min-chars", FIGURE_CHARS, "xalign", 1.0, NULL);
        gtk_box_append(GTK_BOX(row.box), GTK_WIDGET(row.figures[i]));
    }
    gtk_box_append(GTK_BOX(self), row.box);
    return row;
}

static void show_row(const Row *row, const ProfMetric *metric)
{
    g_autofree char *title = prof_text_of_metric(metric);
    gtk_inscription_set_text(row->name, title);
    gtk_widget_set_tooltip_text(GTK_WIDGET(row->name), title);
    for (size_t i = 0; i < G_N_ELEMENTS(shown); i++)
        prof_show_figure(row->figures[i], prof_metric_figure_text(metric, shown[i]).text);
}

void prof_metrics_list_show(ProfMetricsList *self, const ProfNode *node)
{
    guint count = 0;
    for (const ProfMetric *metric = prof_node_metrics(node); metric && count < MAX_ROWS;
         metric = metric->next) {
        if (metric->figures.count == 0 || prof_metric_kind(metric) == PROF_METRIC_KIND_STATE ||
            g_strcmp0(metric->name, prof_node_tree(node)->metric) == 0)
            continue;
        Row *row = &self->rows[count++];
        if (!row->box)
            *row = append_row(self);
        show_row(row, metric);
    }
    for (guint i = 0; i < MAX_ROWS && self->rows[i].box; i++)
        gtk_widget_set_visible(self->rows[i].box, i < count);
    gtk_widget_set_visible(GTK_WIDGET(self), count > 0);
}

static void prof_metrics_list_class_init(ProfMetricsListClass *class)
{
    gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "metrics");
}

static void prof_metrics_list_init(ProfMetricsList *self)
{
    gtk_orientable_set_orientation(GTK_ORIENTABLE(self), GTK_ORIENTATION_VERTICAL);
    Row titles = append_row(self);
    gtk_widget_add_css_class(titles.box, "dim-label");
    gtk_inscription_set_text(titles.name, _("Other metrics"));
    for (size_t i = 0; i < G_N_ELEMENTS(shown); i++)
        gtk_inscription_set_text(titles.figures[i], _(prof_statistic_title(shown[i])));
}
