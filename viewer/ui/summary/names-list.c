#include "ui/summary/names-list.h"

#include "core/view/columns.h"
#include "core/view/display-text.h"
#include "ui/common/bar.h"
#include "ui/common/labels.h"

#include <glib/gi18n.h>

#define LEAST_SHARE 0.005 /* of the largest */

typedef struct {
    GtkInscription *name, *figure;
    ProfBar *bar;
    ProfViewNode *view_node;
} Row;

struct _ProfNamesList {
    GtkBox parent_instance;
    GtkLabel *title;
    GtkListBox *box;
    ProfSession *session;
};

G_DEFINE_FINAL_TYPE(ProfNamesList, prof_names_list, GTK_TYPE_BOX)

static Row *nth_row(ProfNamesList *self, guint position)
{
    GtkListBoxRow *row = gtk_list_box_get_row_at_index(self->box, (int)position);
    return row ? g_object_get_data(G_OBJECT(row), "cells") : NULL;
}

static void on_activated(ProfNamesList *self, GtkListBoxRow *row)
{
    ProfSession *session = self->session;
    ProfViewNode *named = nth_row(self, (guint)gtk_list_box_row_get_index(row))->view_node;
    ProfViewNode *path = prof_view_nodes_find_path(prof_session_get_view_nodes(session), named);
    gtk_widget_activate_action(GTK_WIDGET(self), "session.page", "s", "overview");
    if (path)
        prof_session_select(session, path);
}

static Row *append_row(ProfNamesList *self)
{
    Row *row = g_new(Row, 1);
    *row = (Row){.name =
                     g_object_new(GTK_TYPE_INSCRIPTION, "hexpand", TRUE, "min-chars", 16,
                                  "text-overflow", GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_MIDDLE, NULL),
                 .figure = g_object_new(GTK_TYPE_INSCRIPTION, "xalign", 1.0, "min-chars", 8, NULL),
                 .bar = PROF_BAR(prof_bar_new("share"))};
    gtk_widget_add_css_class(GTK_WIDGET(row->figure), "numeric");
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 9);
    gtk_box_append(GTK_BOX(box), GTK_WIDGET(row->name));
    gtk_box_append(GTK_BOX(box), GTK_WIDGET(row->bar));
    gtk_box_append(GTK_BOX(box), GTK_WIDGET(row->figure));
    gtk_list_box_append(self->box, box);
    g_object_set_data_full(G_OBJECT(gtk_widget_get_parent(box)), "cells", row, g_free);
    return row;
}

static gboolean is_by_total(const ProfNode *node)
{
    return prof_kind_is_command(node->kind) || node->kind == PROF_KIND_SPAN;
}

static double amount_of(const ProfViewNode *view_node)
{
    const ProfNode *node = view_node->node;
    return !node ? 0 : (double)(is_by_total(node) ? node->time : node->self);
}

static void choose_names(ProfNamesList *self, const GPtrArray *largest, guint most)
{
    guint count = 0;
    for (; count < MIN(largest->len, most) &&
           amount_of(largest->pdata[count]) >= LEAST_SHARE * amount_of(largest->pdata[0]);
         count++)
        (nth_row(self, count) ? nth_row(self, count) : append_row(self))->view_node =
            largest->pdata[count];
    for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(self->box, (int)count));)
        gtk_list_box_remove(self->box, GTK_WIDGET(row));
}

static void show_row(const Row *row, double largest)
{
    const ProfNode *node = row->view_node->node;
    g_autofree char *name = prof_text_of_name(row->view_node);
    if (g_strcmp0(name, gtk_inscription_get_text(row->name)) != 0)
        gtk_widget_set_tooltip_text(GTK_WIDGET(row->name), name);
    gtk_inscription_set_text(row->name, name);
    prof_bar_set(row->bar, row->view_node, amount_of(row->view_node) / largest);
    prof_show_figure(
        row->figure,
        node ? prof_column_text(node, is_by_total(node) ? PROF_COLUMN_TOTAL : PROF_COLUMN_SELF).text
             : "");
}

void prof_names_list_show(ProfNamesList *self, ProfSession *session, ProfLargest list, guint most,
                          gboolean holds)
{
    static const char *const titles[] = {[PROF_LARGEST_ZONES] = N_("Zones, by Self"),
                                         [PROF_LARGEST_SPANS] = N_("Spans, by Total"),
                                         [PROF_LARGEST_COMMANDS] = N_("Commands, by Total"),
                                         [PROF_LARGEST_FUNCTIONS] = N_("Functions, by Self")};
    const GPtrArray *largest = prof_session_get_model(session)->largest[list];
    self->session = session;
    gtk_label_set_text(self->title, _(titles[list]));
    if (!holds || !nth_row(self, 0))
        choose_names(self, largest, most);
    for (guint i = 0; nth_row(self, i); i++)
        show_row(nth_row(self, i), largest->len > 0 ? amount_of(largest->pdata[0]) : 1);
    gtk_widget_set_visible(GTK_WIDGET(self), nth_row(self, 0) != NULL);
}

static void prof_names_list_class_init(ProfNamesListClass *class)
{
    gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "names");
}

static void prof_names_list_init(ProfNamesList *self)
{
    g_object_set(self, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 9, NULL);
    self->title = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, NULL);
    self->box = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(self->title), "heading");
    gtk_widget_add_css_class(GTK_WIDGET(self->box), "boxed-list");
    g_signal_connect_swapped(self->box, "row-activated", G_CALLBACK(on_activated), self);
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->title));
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->box));
}
