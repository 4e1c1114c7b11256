#include "ui/table-cells.h"

#include "ui/bar.h"
#include "ui/wording.h"

#include <glib/gi18n.h>

#define INDENT 12
#define DEEPEST_INDENT 16
#define DURATION_CHARS 7

static GtkWidget *new_figure(guint chars)
{
    return g_object_new(GTK_TYPE_INSCRIPTION, "min-chars", chars, "xalign", 1.0, "css-classes",
                        (const char *[]){"numeric", NULL}, NULL);
}

static GtkWidget *new_name_cell(void)
{
    GtkWidget *cell = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
    gtk_box_append(GTK_BOX(cell), g_object_new(GTK_TYPE_BUTTON, "icon-name", "pan-end-symbolic",
                                               "can-focus", FALSE, "css-classes",
                                               (const char *[]){"flat", "expander", NULL}, NULL));
    gtk_box_append(GTK_BOX(cell), prof_bar_new("swatch"));
    gtk_box_append(GTK_BOX(cell),
                   g_object_new(GTK_TYPE_INSCRIPTION, "min-chars", 22, "hexpand", TRUE,
                                "text-overflow", GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END, NULL));
    return cell;
}

static GtkWidget *new_share_cell(void)
{
    GtkWidget *cell = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
    gtk_box_append(GTK_BOX(cell), new_figure(6));
    gtk_box_append(GTK_BOX(cell), prof_bar_new("share"));
    gtk_widget_set_halign(cell, GTK_ALIGN_END);
    return cell;
}

GtkWidget *prof_table_cell_new(ProfColumn column)
{
    if (column == PROF_COLUMN_NAME)
        return new_name_cell();
    return column == PROF_COLUMN_SHARE ? new_share_cell() : new_figure(DURATION_CHARS);
}

GtkWidget *prof_table_cell_get_expander(GtkWidget *cell)
{
    return gtk_widget_get_first_child(cell);
}

static void show_expander(GtkWidget *button, const ProfItem *item)
{
    gboolean expandable = item->node->first_child != NULL;
    const char *icon = item->expanded ? "pan-down-symbolic" : "pan-end-symbolic";
    gtk_widget_set_visible(button, !prof_item_is_by_name(item));
    gtk_widget_set_margin_start(button, INDENT * (int)MIN(item->depth, DEEPEST_INDENT));
    gtk_widget_set_opacity(button, expandable);
    gtk_widget_set_can_target(button, expandable);
    if (g_strcmp0(gtk_button_get_icon_name(GTK_BUTTON(button)), icon) != 0)
        gtk_button_set_icon_name(GTK_BUTTON(button), icon);
}

static char *name_markup(const ProfItem *item)
{
    g_autofree char *name = prof_dup_printable(item->name);
    if (item == item->root)
        return g_markup_printf_escaped("<b>%s</b>", name);
    if (item->kind == PROF_KIND_PATH)
        return g_markup_printf_escaped("<span alpha='65%%'>%s</span>", name);
    if (item->kind == PROF_KIND_ZONE)
        return g_markup_escape_text(name, -1);

    /* Without the tree, only this tells one kernel on two devices apart. */
    gboolean needs_device = prof_item_is_by_name(item) && item->root->kind == PROF_KIND_DEVICE;
    g_autofree char *device = prof_dup_printable(needs_device ? item->root->name : "");
    return g_markup_printf_escaped("%s  <span alpha='65%%' size='smaller'>%s%s%s</span>", name,
                                   prof_describe_kind(item->kind), needs_device ? " · " : "",
                                   device);
}

static void show_name(GtkWidget *cell, const ProfItem *item)
{
    GtkWidget *expander = prof_table_cell_get_expander(cell);
    show_expander(expander, item);
    if (g_object_get_data(G_OBJECT(cell), "item") == item)
        return;
    g_object_set_data(G_OBJECT(cell), "item", (gpointer)item);

    GtkWidget *swatch = gtk_widget_get_next_sibling(expander);
    gtk_widget_set_visible(swatch, item != item->root);
    prof_bar_set(PROF_BAR(swatch), item, 1);

    g_autofree char *markup = name_markup(item);
    g_autofree char *place = prof_describe_place(item);
    GtkInscription *name = GTK_INSCRIPTION(gtk_widget_get_last_child(cell));
    gtk_inscription_set_markup(name, markup);
    g_autofree char *printable = prof_dup_printable(item->name);
    g_autofree char *tooltip = g_strjoin("\n", printable, *place ? place : NULL, NULL);
    gtk_widget_set_tooltip_text(GTK_WIDGET(name), tooltip);
    gtk_accessible_update_property(GTK_ACCESSIBLE(expander), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("Expand or Collapse"), -1);
}

static void show_figure(GtkWidget *widget, ProfColumn column, const ProfItem *item)
{
    /* Columns only ever widen, so that they do not twitch. */
    GtkInscription *text = GTK_INSCRIPTION(widget);
    ProfLabel label = prof_column_text(item->node, column);
    guint chars = (guint)g_utf8_strlen(label.text, -1);
    gtk_inscription_set_text(text, label.text);
    if (chars > gtk_inscription_get_min_chars(text))
        gtk_inscription_set_min_chars(text, chars);
}

void prof_table_cell_show(GtkWidget *cell, ProfColumn column, const ProfItem *item)
{
    if (column == PROF_COLUMN_NAME) {
        show_name(cell, item);
    } else if (column == PROF_COLUMN_SHARE) {
        show_figure(gtk_widget_get_first_child(cell), column, item);
        prof_bar_set(PROF_BAR(gtk_widget_get_last_child(cell)), item,
                     prof_column_value(item->node, column));
    } else {
        show_figure(cell, column, item);
    }
}
