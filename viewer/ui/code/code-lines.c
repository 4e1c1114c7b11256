#include "ui/code/code-lines.h"

#include "core/base/display-format.h"

#include <glib/gi18n.h>

#define LINES_ABOVE 3
#define FRAMES_TO_LAY_OUT 2
#define FIGURE_CHARS 9

/* Shares of the time on the file's hottest line. */
#define HOT_SHARE 0.5
#define WARM_SHARE 0.1

typedef struct {
    GtkListItem *item;
    GtkWidget *box, *figures;
    GtkInscription *time, *count, *number;
    GtkLabel *text;
} Row;

struct _ProfCodeLines {
    AdwBin parent_instance;
    GtkListView *view;
    GtkSingleSelection *selection;
    GtkWidget *titles;
    GHashTable *bound; /* a set of Row */
    const ProfLineSamples *samples;
    guint tick, frames_left;
};

G_DEFINE_FINAL_TYPE(ProfCodeLines, prof_code_lines, ADW_TYPE_BIN)

static guint activated_signal;

static gboolean has_samples(ProfCodeLines *self)
{
    return self->samples && self->samples->lines->len > 0;
}

static void set_class(GtkWidget *widget, const char *name, gboolean is_set)
{
    (is_set ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(widget, name);
}

static void show_samples(ProfCodeLines *self, const Row *row)
{
    const ProfLineSample *sample =
        self->samples
            ? prof_line_samples_find(self->samples, gtk_list_item_get_position(row->item) + 1)
            : NULL;
    double share = sample ? (double)sample->ns / (double)MAX(self->samples->most_ns, 1) : 0;
    g_autofree char *time =
        sample ? g_strconcat("≈", prof_format_duration((double)sample->ns).text, NULL) : NULL;
    gtk_inscription_set_text(row->time, time);
    gtk_inscription_set_text(row->count, sample ? prof_format_count(sample->count).text : NULL);
    gtk_widget_set_visible(row->figures, has_samples(self));
    set_class(row->box, "hot", share >= HOT_SHARE);
    set_class(row->box, "warm", share >= WARM_SHARE && share < HOT_SHARE);
}

static GtkInscription *append_figure(GtkWidget *box, const char *text, const char *style)
{
    GtkInscription *figure =
        g_object_new(GTK_TYPE_INSCRIPTION, "text", text, "min-chars", FIGURE_CHARS, "xalign", 1.0,
                     "text-overflow", GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END, "css-classes",
                     (const char *[]){style, NULL}, NULL);
    gtk_box_append(GTK_BOX(box), GTK_WIDGET(figure));
    return figure;
}

static void on_setup(ProfCodeLines *self G_GNUC_UNUSED, GtkListItem *item)
{
    Row *row = g_new(Row, 1);
    row->item = item;
    row->box = g_object_new(GTK_TYPE_BOX, "css-classes", (const char *[]){"line", NULL}, NULL);
    row->figures = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
    row->time = append_figure(row->figures, NULL, "samples");
    row->count = append_figure(row->figures, NULL, "samples");
    gtk_box_append(GTK_BOX(row->box), row->figures);
    row->number = append_figure(row->box, NULL, "dim-label");
    row->text = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "single-line-mode", TRUE, NULL);
    gtk_box_append(GTK_BOX(row->box), GTK_WIDGET(row->text));
    /* Code runs from left to right in any language. */
    gtk_widget_set_direction(row->box, GTK_TEXT_DIR_LTR);
    gtk_widget_set_direction(row->figures, GTK_TEXT_DIR_LTR);
    g_object_set_data_full(G_OBJECT(item), "row", row, g_free);
    gtk_list_item_set_child(item, row->box);
}

static void on_bind(ProfCodeLines *self, GtkListItem *item)
{
    Row *row = g_object_get_data(G_OBJECT(item), "row");
    char number[16];
    gtk_inscription_set_min_chars(row->number, 1 + (guint)g_snprintf(number, sizeof number, "%u",
                                                                     prof_code_lines_count(self)));
    g_snprintf(number, sizeof number, "%u", gtk_list_item_get_position(item) + 1);
    gtk_inscription_set_text(row->number, number);
    gtk_label_set_text(row->text, gtk_string_object_get_string(gtk_list_item_get_item(item)));
    show_samples(self, row);
    g_hash_table_add(self->bound, row);
}

static void on_unbind(ProfCodeLines *self, GtkListItem *item)
{
    g_hash_table_remove(self->bound, g_object_get_data(G_OBJECT(item), "row"));
}

void prof_code_lines_set_text(ProfCodeLines *self, GtkStringList *text)
{
    gtk_single_selection_set_model(self->selection, G_LIST_MODEL(text));
}

void prof_code_lines_set_samples(ProfCodeLines *self, const ProfLineSamples *samples)
{
    self->samples = samples;
    gtk_widget_set_visible(self->titles, has_samples(self));
    GHashTableIter iter;
    gpointer row;
    for (g_hash_table_iter_init(&iter, self->bound); g_hash_table_iter_next(&iter, &row, NULL);)
        show_samples(self, row);
}

/* The list knows its height only once it has been laid out. */
static gboolean scroll_when_laid_out(GtkWidget *widget, GdkFrameClock *clock G_GNUC_UNUSED,
                                     gpointer data G_GNUC_UNUSED)
{
    ProfCodeLines *self = PROF_CODE_LINES(widget);
    if (!gtk_widget_get_mapped(widget) || --self->frames_left > 0)
        return G_SOURCE_CONTINUE;
    GtkAdjustment *scroll = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self->view));
    double above = (double)prof_code_lines_get_selected(self) - 1 - LINES_ABOVE;
    gtk_adjustment_set_value(scroll, gtk_adjustment_get_upper(scroll) * above /
                                         MAX(prof_code_lines_count(self), 1));
    self->tick = 0;
    return G_SOURCE_REMOVE;
}

void prof_code_lines_go_to(ProfCodeLines *self, guint line)
{
    if (line == 0 || prof_code_lines_count(self) == 0)
        return;
    gtk_single_selection_set_selected(self->selection, MIN(line, prof_code_lines_count(self)) - 1);
    self->frames_left = FRAMES_TO_LAY_OUT;
    if (!self->tick)
        self->tick =
            gtk_widget_add_tick_callback(GTK_WIDGET(self), scroll_when_laid_out, NULL, NULL);
}

guint prof_code_lines_get_selected(ProfCodeLines *self)
{
    guint position = gtk_single_selection_get_selected(self->selection);
    return position == GTK_INVALID_LIST_POSITION ? 0 : position + 1;
}

guint prof_code_lines_count(ProfCodeLines *self)
{
    return g_list_model_get_n_items(G_LIST_MODEL(self->selection));
}

static void on_activated(ProfCodeLines *self, guint position)
{
    gtk_single_selection_set_selected(self->selection, position);
    g_signal_emit(self, activated_signal, 0);
}

/* The keyboard enters at the selected line. The list would take it to the first. */
static gboolean prof_code_lines_focus(GtkWidget *widget, GtkDirectionType direction)
{
    GHashTableIter iter;
    Row *row;
    g_hash_table_iter_init(&iter, PROF_CODE_LINES(widget)->bound);
    while (!gtk_widget_get_focus_child(widget) &&
           g_hash_table_iter_next(&iter, (gpointer *)&row, NULL))
        if (gtk_list_item_get_selected(row->item))
            return gtk_widget_grab_focus(gtk_widget_get_parent(row->box));
    return GTK_WIDGET_CLASS(prof_code_lines_parent_class)->focus(widget, direction);
}

static void prof_code_lines_finalize(GObject *object)
{
    g_hash_table_unref(PROF_CODE_LINES(object)->bound);
    G_OBJECT_CLASS(prof_code_lines_parent_class)->finalize(object);
}

static void prof_code_lines_class_init(ProfCodeLinesClass *class)
{
    G_OBJECT_CLASS(class)->finalize = prof_code_lines_finalize;
    GTK_WIDGET_CLASS(class)->focus = prof_code_lines_focus;
    gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "code");
    activated_signal = g_signal_new("activated", PROF_TYPE_CODE_LINES, G_SIGNAL_RUN_LAST, 0, NULL,
                                    NULL, NULL, G_TYPE_NONE, 0);
}

static void prof_code_lines_init(ProfCodeLines *self)
{
    self->bound = g_hash_table_new(NULL, NULL);
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    g_signal_connect_swapped(factory, "setup", G_CALLBACK(on_setup), self);
    g_signal_connect_swapped(factory, "bind", G_CALLBACK(on_bind), self);
    g_signal_connect_swapped(factory, "unbind", G_CALLBACK(on_unbind), self);
    self->selection = g_object_new(GTK_TYPE_SINGLE_SELECTION, "autoselect", FALSE, NULL);
    self->view = GTK_LIST_VIEW(gtk_list_view_new(GTK_SELECTION_MODEL(self->selection), factory));
    gtk_widget_set_direction(GTK_WIDGET(self->view), GTK_TEXT_DIR_LTR);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->view), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("Source"), -1);
    g_signal_connect_swapped(self->view, "activate", G_CALLBACK(on_activated), self);

    self->titles = g_object_new(GTK_TYPE_BOX, "visible", FALSE, "css-classes",
                                (const char *[]){"titles", NULL}, NULL);
    gtk_widget_set_direction(self->titles, GTK_TEXT_DIR_LTR);
    append_figure(self->titles, _("Time"), "dim-label");
    append_figure(self->titles, _("Samples"), "dim-label");
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    gtk_widget_add_css_class(box, "monospace");
    gtk_box_append(GTK_BOX(box), self->titles);
    gtk_box_append(GTK_BOX(box), g_object_new(GTK_TYPE_SCROLLED_WINDOW, "vexpand", TRUE, "child",
                                              self->view, NULL));
    adw_bin_set_child(ADW_BIN(self), box);
}
