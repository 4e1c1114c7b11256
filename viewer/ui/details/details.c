#include "ui/details/details.h"

#include "core/findings/overhead.h"
#include "core/view/columns.h"
#include "core/view/display-text.h"
#include "snapshot/model/thread-states.h"
#include "ui/common/bar.h"
#include "ui/details/calls-list.h"
#include "ui/details/culprits-list.h"
#include "ui/details/metrics-list.h"
#include "ui/details/samples-section.h"
#include "ui/details/trend-chart.h"
#include "ui/details/variants-list.h"
#include "ui/histogram/histogram.h"

#include <glib/gi18n.h>

/* The figures that apply to the selection fill the grid in this order. */
static const ProfStatistic shown_figures[] = {
    PROF_STAT_CALLS,        PROF_STAT_SAMPLES,    PROF_STAT_TOTAL,        PROF_STAT_SELF,
    PROF_STAT_LAST,         PROF_STAT_MIN,        PROF_STAT_MEAN,         PROF_STAT_MAX,
    PROF_STAT_FIRST,        PROF_STAT_P999,       PROF_STAT_TRIMMED_MEAN, PROF_STAT_ITEMS,
    PROF_STAT_PER_ITEM,     PROF_STAT_THROUGHPUT, PROF_STAT_THREADS,      PROF_STAT_IMBALANCE,
    PROF_STAT_SLOWEST_RANK, PROF_STAT_OVERHEAD};
#define MAX_FIGURES (G_N_ELEMENTS(shown_figures) + 1)
#define FIGURES_PER_ROW 3

struct _ProfDetails {
    AdwBin parent_instance;
    GtkWidget *content, *distribution, *variants_section, *slowest_section, *calls_section;
    ProfBar *swatch;
    GtkLabel *name, *kind, *purpose, *place, *location, *note, *slowest_thread, *omissions, *move,
        *warm_up, *warning, *no_distribution, *calls_title;
    GtkInscription *share, *comparison, *calls_note;
    GtkGrid *figures;
    ProfHistogram *histogram;
    ProfTrend *trend;
    ProfSamplesSection *samples;
    ProfCallsList *slowest, *calls;
    ProfVariantsList *variants;
    ProfMetricsList *metrics;
    ProfCulpritsList *culprits;

    GtkInscription *titles[MAX_FIGURES], *values[MAX_FIGURES];
    ProfSession *session;
};

G_DEFINE_FINAL_TYPE(ProfDetails, prof_details, ADW_TYPE_BIN)

static void show_calls(ProfDetails *self, const ProfViewNode *view_node)
{
    gboolean is_counter = view_node->kind == PROF_KIND_COUNTER;
    const char *note = is_counter ? _("When each came, from the program’s start")
                                  : _("When each began, from the program’s start");
    gtk_widget_set_visible(self->slowest_section, prof_calls_list_show_slowest(
                                                      self->slowest, self->session, view_node) > 0);
    if (prof_calls_list_show_latest(self->calls, self->session, view_node) == 0)
        note = view_node->node->figures->count > 0 ? _("None kept; the figures cover them all")
                                                   : _("None yet");
    gtk_label_set_label(self->calls_title, is_counter ? _("Latest Values") : _("Latest Calls"));
    gtk_inscription_set_text(self->calls_note, note);
    gtk_widget_set_visible(self->calls_section, !prof_node_tree(view_node->node)->metric &&
                                                    prof_session_has_timeline(self->session));
}

static void add_figure(ProfDetails *self, guint *count, const char *title, const char *text)
{
    if (*text) {
        gtk_inscription_set_text(self->titles[*count], title);
        gtk_inscription_set_text(self->values[(*count)++], text);
    }
}

static void show_grid(ProfDetails *self, const ProfNode *node)
{
    guint count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(shown_figures); i++) {
        ProfStatistic each = shown_figures[i];
        /* Calls, total and one more fill the first row, so that min, mean and max share one. */
        if (each == PROF_STAT_MIN && count == FIGURES_PER_ROW - 1)
            add_figure(self, &count, "", " ");
        add_figure(self, &count,
                   each == PROF_STAT_CALLS ? _(prof_count_title(node))
                                           : _(prof_statistic_title(each)),
                   prof_figure_text(node, each).text);
    }
    add_figure(self, &count, _("Moved"),
               prof_node_tree(node)->metric ? "" : prof_text_of_bytes(node).text);
    for (guint i = 0; i < MAX_FIGURES; i++)
        gtk_widget_set_visible(gtk_widget_get_parent(GTK_WIDGET(self->values[i])), i < count);
}

/* `text` is (transfer full). An empty one hides the label. */
static void set_optional_text(GtkLabel *label, char *text)
{
    if (!g_str_equal(gtk_label_get_text(label), text)) {
        gtk_label_set_text(label, text);
        gtk_widget_set_tooltip_text(GTK_WIDGET(label), text);
    }
    gtk_widget_set_visible(GTK_WIDGET(label), *text != '\0');
    g_free(text);
}

static char *describe_slowest_note(const ProfNode *node)
{
    const ProfMetric *noted = prof_node_find_metric(node, PROF_METRIC_NOTED_TIME);
    if (!noted || !noted->note)
        return g_strdup("");
    g_autofree char *note = prof_dup_printable(noted->note);
    return g_strdup_printf(_("Slowest with a note, %s: %s"),
                           prof_format_duration((double)noted->figures.max).text, note);
}

static void show_identity(ProfDetails *self, const ProfViewNode *view_node)
{
    set_optional_text(self->name,
                      prof_text_of_name_briefly(view_node->callee ? view_node->callee : view_node));
    set_optional_text(self->purpose, prof_text_of_description(view_node));
    set_optional_text(self->place, prof_text_of_place(view_node));
    set_optional_text(self->location,
                      prof_dup_printable(prof_node_fields(view_node->node).location
                                             ? prof_node_fields(view_node->node).location
                                             : ""));
    gtk_label_set_label(self->kind, _(prof_kind_title(view_node->kind)));
    prof_bar_set(self->swatch, view_node->callee ? view_node->callee : view_node, 1);
}

static void show_selection(ProfDetails *self)
{
    if (!gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;
    ProfViewNode *view_node = prof_session_get_selection(self->session);
    /* A program with no zones has nothing to select, but may have waited or allocated. */
    gboolean has_culprits =
        prof_culprits_list_show(self->culprits, prof_session_get_model(self->session), view_node);
    gtk_widget_set_visible(self->content, view_node || has_culprits);
    for (GtkWidget *above = GTK_WIDGET(self->culprits);
         (above = gtk_widget_get_prev_sibling(above));)
        gtk_widget_set_visible(above, view_node != NULL);
    if (!view_node) {
        gtk_widget_set_visible(self->distribution, FALSE);
        gtk_widget_set_visible(GTK_WIDGET(self->no_distribution), FALSE);
        return;
    }

    show_identity(self, view_node);
    show_grid(self, view_node->node);
    g_autofree char *share = view_node == view_node->root ? prof_text_of_figures(view_node)
                                                          : prof_text_of_share(view_node);
    gtk_inscription_set_text(self->share, share);
    gtk_widget_set_visible(GTK_WIDGET(self->share), *share != '\0');
    g_autofree char *comparison = prof_text_of_change(view_node->node);
    gtk_inscription_set_text(self->comparison, comparison);
    gtk_widget_set_visible(GTK_WIDGET(self->comparison), *comparison != '\0');
    set_optional_text(self->move, prof_text_of_move(view_node->node));
    set_optional_text(self->warning, g_strdup(prof_text_of_overhead(view_node->node)));
    set_optional_text(self->warm_up, prof_text_of_warm_up(view_node->node));
    set_optional_text(self->note, describe_slowest_note(view_node->node));
    set_optional_text(self->slowest_thread, prof_text_of_slowest_thread(view_node->node));
    set_optional_text(self->omissions, prof_text_of_omissions(view_node->node));

    gboolean has_calls = prof_node_has_calls(view_node->node);
    prof_samples_section_show(self->samples, self->session, view_node);
    gtk_widget_set_visible(self->distribution,
                           has_calls && !prof_series_is_sum(view_node->node, NULL));
    gtk_widget_set_visible(GTK_WIDGET(self->no_distribution),
                           !has_calls && !gtk_widget_get_visible(GTK_WIDGET(self->samples)));
    gtk_widget_set_visible(GTK_WIDGET(self->histogram),
                           view_node->kind != PROF_KIND_COUNTER &&
                               !(view_node->node->figures->missing & PROF_MISSING_BUCKETS));
    prof_histogram_show(self->histogram, self->session, view_node);
    gtk_widget_set_visible(GTK_WIDGET(self->trend), !prof_session_is_saved(self->session));
    prof_trend_show(self->trend, prof_session_get_model(self->session), view_node);
    prof_metrics_list_show(self->metrics, view_node->node);
    gtk_widget_set_visible(self->variants_section,
                           prof_variants_list_show(self->variants, self->session) > 0);
    show_calls(self, view_node);
}

void prof_details_set_session(ProfDetails *self, ProfSession *session)
{
    self->session = g_object_ref(session);
    g_signal_connect_after(self, "map", G_CALLBACK(show_selection), NULL);
    g_signal_connect_object(session, "updated", G_CALLBACK(show_selection), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "selection-changed", G_CALLBACK(show_selection), self,
                            G_CONNECT_SWAPPED);
}

static void prof_details_finalize(GObject *object)
{
    g_clear_object(&PROF_DETAILS(object)->session);
    G_OBJECT_CLASS(prof_details_parent_class)->finalize(object);
}

static void prof_details_class_init(ProfDetailsClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = prof_details_finalize;
    g_type_ensure(PROF_TYPE_BAR);
    g_type_ensure(PROF_TYPE_CALLS_LIST);
    g_type_ensure(PROF_TYPE_CULPRITS_LIST);
    g_type_ensure(PROF_TYPE_HISTOGRAM);
    g_type_ensure(PROF_TYPE_METRICS_LIST);
    g_type_ensure(PROF_TYPE_SAMPLES_SECTION);
    g_type_ensure(PROF_TYPE_TREND);
    g_type_ensure(PROF_TYPE_VARIANTS_LIST);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/libprof/ProfViewer/details/details.ui");
    gtk_widget_class_bind_template_child(widget_class, ProfDetails, content);
    gtk_widget_class_bind_template_child(widget_class, ProfDetails, distribution);
    gtk_widget_class_bind_template_child(widget_class, ProfDetails, no_distribution);
    gtk_widget_class_bind_template_child(widget_class, ProfDetails, swatch);
    gtk_widget_class_bind_template_child(widget_class, ProfDetails, name);
    gtk_widget_class_bind_template_child(widget_class, ProfDetails, kind);
    gtk_widget_class_bind_template_child(widget_class, ProfDetails, place);
    gtk_widget_class_bind_template_child(widget_class, ProfDetails, location);
    gtk_widget_class_bind_template_child(widget_class, ProfDetails, share);
    gtk_widget_class_bind_template_child(widget_class, ProfDetails, figures);
    gtk_widget_class_bind_template_child(widget_class, ProfDetails, histogram);
    gtk_widget_class_bind_template_child(widget_class, ProfDetails, calls_note);
    gtk_widget_class_bind_template_child(widget_class, ProfDetails, calls);
    gtk_widget_class_bind_template_child(widget_class, ProfDetails, variants_section);
    gtk_widget_class_bind_template_child(widget_class, ProfDetails, variants);
    gtk_widget_class_bind_template_child(widget_class, ProfDetails, purpose);
    gtk_widget_class_bind_template_child(widget_class, ProfDetails, note);
    gtk_widget_class_bind_template_child(widget_class, ProfDetails, slowest_thread);
    gtk_widget_class_bind_template_child(widget_class, ProfDetails, omissions);
    gtk_widget_class_bind_template_child(widget_class, ProfDetails, warning);
    gtk_widget_class_bind_template_child(widget_class, ProfDetails, warm_up);
    gtk_widget_class_bind_template_child(widget_class, ProfDetails, metrics);
    gtk_widget_class_bind_template_child(widget_class, ProfDetails, culprits);
    gtk_widget_class_bind_template_child(widget_class, ProfDetails, calls_section);
    gtk_widget_class_bind_template_child(widget_class, ProfDetails, calls_title);
    gtk_widget_class_bind_template_child(widget_class, ProfDetails, comparison);
    gtk_widget_class_bind_template_child(widget_class, ProfDetails, move);
    gtk_widget_class_bind_template_child(widget_class, ProfDetails, trend);
    gtk_widget_class_bind_template_child(widget_class, ProfDetails, samples);
    gtk_widget_class_bind_template_child(widget_class, ProfDetails, slowest_section);
    gtk_widget_class_bind_template_child(widget_class, ProfDetails, slowest);
}

static GtkInscription *append_text(GtkWidget *cell, const char *const *classes)
{
    GtkInscription *text =
        g_object_new(GTK_TYPE_INSCRIPTION, "text-overflow", GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END,
                     "css-classes", classes, NULL);
    gtk_box_append(GTK_BOX(cell), GTK_WIDGET(text));
    return text;
}

static void prof_details_init(ProfDetails *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    for (int i = 0; i < (int)MAX_FIGURES; i++) {
        GtkWidget *cell = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
        self->titles[i] = append_text(cell, (const char *[]){"caption", "dim-label", NULL});
        self->values[i] = append_text(cell, (const char *[]){"numeric", NULL});
        gtk_grid_attach(self->figures, cell, i % FIGURES_PER_ROW, i / FIGURES_PER_ROW, 1, 1);
    }
}
