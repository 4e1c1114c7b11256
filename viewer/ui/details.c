#include "ui/details.h"

#include "core/columns.h"
#include "ui/bar.h"
#include "ui/calls-list.h"
#include "ui/histogram.h"
#include "ui/variants-list.h"
#include "ui/wording.h"

#include <glib/gi18n.h>

static const ProfColumn shown_figures[] = {PROF_COLUMN_CALLS, PROF_COLUMN_TOTAL, PROF_COLUMN_SELF,
                                           PROF_COLUMN_MIN,   PROF_COLUMN_MEAN,  PROF_COLUMN_MAX};
#define FIGURES_PER_ROW 3

struct _ProfDetails {
    AdwBin parent_instance;
    GtkWidget *content, *distribution, *variants_section;
    ProfBar *swatch;
    GtkLabel *name, *kind, *place, *location, *no_distribution;
    GtkInscription *share, *calls_note;
    GtkGrid *figures;
    ProfHistogram *histogram;
    ProfCallsList *calls;
    ProfVariantsList *variants;

    GtkInscription *values[G_N_ELEMENTS(shown_figures)];
    GtkInscription *wait, *bytes, *throughput;
    ProfSession *session;
    gboolean logarithmic;
};

G_DEFINE_FINAL_TYPE(ProfDetails, prof_details, ADW_TYPE_BIN)

static void show_calls(ProfDetails *self, const ProfItem *item)
{
    const char *note = _("When each ended, from the program’s start");
    if (prof_calls_list_show(self->calls, self->session, item) == 0)
        note = item->node->figures.count > 0 ? _("None recently; the figures cover them all")
                                             : _("None yet");
    gtk_inscription_set_text(self->calls_note, note);
}

/* Its cell is hidden when there is no figure. */
static void show_optional_figure(GtkInscription *value, ProfLabel label)
{
    gtk_inscription_set_text(value, label.text);
    gtk_widget_set_visible(gtk_widget_get_parent(GTK_WIDGET(value)), *label.text != '\0');
}

static void show_figures(ProfDetails *self)
{
    const ProfItem *item = prof_session_get_selection(self->session);
    gtk_widget_set_visible(self->content, item != NULL);
    if (!item)
        return;

    for (size_t i = 0; i < G_N_ELEMENTS(shown_figures); i++) {
        ProfLabel label = prof_column_text(item->node, shown_figures[i]);
        gtk_inscription_set_text(self->values[i], *label.text ? label.text : "–");
    }
    show_optional_figure(self->wait, prof_column_text(item->node, PROF_COLUMN_WAIT));
    show_optional_figure(self->bytes, prof_describe_bytes(item->node));
    show_optional_figure(self->throughput, prof_column_text(item->node, PROF_COLUMN_THROUGHPUT));
    g_autofree char *share =
        item == item->root ? prof_describe_figures(item) : prof_describe_share(item);
    gtk_inscription_set_text(self->share, share);

    gboolean has_calls = prof_node_has_calls(item->node);
    gtk_widget_set_visible(self->distribution, has_calls);
    gtk_widget_set_visible(GTK_WIDGET(self->no_distribution), !has_calls);
    prof_histogram_show(self->histogram, item, self->logarithmic);
    gtk_widget_set_visible(self->variants_section,
                           prof_variants_list_show(self->variants, self->session) > 0);
    show_calls(self, item);
}

static void set_optional_text(GtkLabel *label, const char *text)
{
    gtk_label_set_text(label, text);
    gtk_widget_set_tooltip_text(GTK_WIDGET(label), text);
    gtk_widget_set_visible(GTK_WIDGET(label), *text != '\0');
}

static void show_selection(ProfDetails *self)
{
    const ProfItem *item = prof_session_get_selection(self->session);
    if (item) {
        g_autofree char *name = prof_describe_name_briefly(item);
        g_autofree char *place = prof_describe_place(item);
        g_autofree char *location =
            prof_dup_printable(item->node->location ? item->node->location : "");
        set_optional_text(self->name, name);
        set_optional_text(self->place, place);
        set_optional_text(self->location, location);
        gtk_label_set_text(self->kind, prof_describe_kind(item->kind));
        prof_bar_set(self->swatch, item, 1);
    }
    show_figures(self);
}

void prof_details_set_session(ProfDetails *self, ProfSession *session)
{
    self->session = g_object_ref(session);
    g_signal_connect_object(session, "updated", G_CALLBACK(show_figures), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "selection-changed", G_CALLBACK(show_selection), self,
                            G_CONNECT_SWAPPED);
}

void prof_details_set_logarithmic(ProfDetails *self, gboolean logarithmic)
{
    self->logarithmic = logarithmic;
    show_figures(self);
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
    g_type_ensure(PROF_TYPE_HISTOGRAM);
    g_type_ensure(PROF_TYPE_VARIANTS_LIST);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/libprof/ProfViewer/details.ui");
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
}

static GtkInscription *add_figure(ProfDetails *self, int place, const char *title)
{
    GtkWidget *cell = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    GtkInscription *value =
        g_object_new(GTK_TYPE_INSCRIPTION, "text-overflow", GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END,
                     "css-classes", (const char *[]){"numeric", NULL}, NULL);
    gtk_box_append(GTK_BOX(cell),
                   g_object_new(GTK_TYPE_LABEL, "label", title, "xalign", 0.0, "css-classes",
                                (const char *[]){"caption", "dim-label", NULL}, NULL));
    gtk_box_append(GTK_BOX(cell), GTK_WIDGET(value));
    gtk_grid_attach(self->figures, cell, place % FIGURES_PER_ROW, place / FIGURES_PER_ROW, 1, 1);
    return value;
}

static void prof_details_init(ProfDetails *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    int place = 0;
    for (; place < (int)G_N_ELEMENTS(shown_figures); place++)
        self->values[place] = add_figure(self, place, prof_column_title(shown_figures[place]));
    self->wait = add_figure(self, place++, _("Mean Wait"));
    self->bytes = add_figure(self, place++, _("Moved"));
    self->throughput = add_figure(self, place, prof_column_title(PROF_COLUMN_THROUGHPUT));
}
