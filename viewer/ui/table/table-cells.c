#include "ui/table/table-cells.h"

#include "core/view/baseline-noise.h"
#include "core/view/display-text.h"
#include "ui/common/bar.h"
#include "ui/common/drawing.h"
#include "ui/common/jump.h"
#include "ui/common/labels.h"

#include <glib/gi18n.h>
#include <math.h>

#define INDENT 12
#define FULLY_INDENTED_LEVELS 6
#define INDENTED_LEVELS 24
#define DURATION_CHARS 7
#define THROUGHPUT_CHARS 5

static GtkWidget *new_figure(guint chars)
{
    return g_object_new(GTK_TYPE_INSCRIPTION, "min-chars", chars, "xalign", 1.0, "css-classes",
                        (const char *[]){"numeric", NULL}, NULL);
}

int prof_table_cell_indent(guint depth)
{
    return (int)(MIN(depth, FULLY_INDENTED_LEVELS) + MIN(depth, INDENTED_LEVELS)) * INDENT / 2;
}

static gboolean show_name_if_cut(GtkWidget *name, int x G_GNUC_UNUSED, int y G_GNUC_UNUSED,
                                 gboolean by_keyboard G_GNUC_UNUSED, GtkTooltip *tooltip)
{
    const char *text = gtk_inscription_get_text(GTK_INSCRIPTION(name));
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(name, text);
    int width;
    pango_layout_set_attributes(layout, gtk_inscription_get_attributes(GTK_INSCRIPTION(name)));
    pango_layout_get_pixel_size(layout, &width, NULL);
    gtk_tooltip_set_text(tooltip, text);
    return width > gtk_widget_get_width(name);
}

static GtkWidget *new_name_cell(void)
{
    GtkWidget *cell = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
    gtk_box_append(GTK_BOX(cell), g_object_new(GTK_TYPE_BUTTON, "icon-name", "pan-end-symbolic",
                                               "can-focus", FALSE, "css-classes",
                                               (const char *[]){"flat", "expander", NULL}, NULL));
    gtk_box_append(GTK_BOX(cell), prof_bar_new("swatch"));
    gtk_box_append(GTK_BOX(cell),
                   g_object_new(GTK_TYPE_INSCRIPTION, "min-chars", 8, "hexpand", TRUE,
                                "text-overflow", GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END,
                                "has-tooltip", TRUE, NULL));
    g_signal_connect(gtk_widget_get_last_child(cell), "query-tooltip", G_CALLBACK(show_name_if_cut),
                     NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(prof_table_cell_get_expander(cell)),
                                   GTK_ACCESSIBLE_PROPERTY_LABEL, _("Expand or Collapse"), -1);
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
    if (column == PROF_COLUMN_SHARE)
        return new_share_cell();
    GtkWidget *cell =
        new_figure(column == PROF_COLUMN_THROUGHPUT ? THROUGHPUT_CHARS : DURATION_CHARS);
    if (column == PROF_COLUMN_COUNT - 1)
        gtk_widget_add_css_class(cell, "last-figure");
    return cell;
}

GtkWidget *prof_table_cell_get_expander(GtkWidget *cell)
{
    return gtk_widget_get_first_child(cell);
}

static void show_expander(GtkWidget *button, const ProfViewNode *view_node,
                          const ProfTableOrder *order)
{
    gboolean expandable = prof_view_node_can_expand(view_node);
    const char *icon =
        prof_table_row_is_open(view_node, order) ? "pan-down-symbolic" : "pan-end-symbolic";
    gtk_widget_set_margin_start(
        button, prof_table_cell_indent(view_node->depth - (order->shape != PROF_TABLE_TREE)));
    gtk_widget_set_opacity(button, expandable);
    gtk_widget_set_can_target(button, expandable);
    if (g_strcmp0(gtk_button_get_icon_name(GTK_BUTTON(button)), icon) != 0)
        gtk_button_set_icon_name(GTK_BUTTON(button), icon);
}

static const char *caveat_of(const ProfViewNode *view_node)
{
    if (view_node->left_open)
        return _("Open at the end");
    g_autofree char *marks = view_node->node ? prof_text_of_marks(view_node->node) : NULL;
    /* Interned, since a cell tells by its address whether it has changed. */
    return marks && *marks ? g_intern_string(marks) : NULL;
}

static char *name_markup(const ProfViewNode *view_node)
{
    g_autofree char *name = prof_text_of_name_briefly(view_node);
    if (prof_view_node_is_caller(view_node))
        return g_markup_printf_escaped("<span alpha='65%%'>←</span> %s", name);
    if (view_node == view_node->root)
        return g_markup_printf_escaped("<b>%s</b>", name);
    if (prof_view_node_is_elsewhere(view_node))
        return g_markup_printf_escaped("<span alpha='65%%'>%s</span>", name);
    if (view_node->kind == PROF_KIND_FUNCTION)
        return g_markup_printf_escaped("<i>%s</i>  <span alpha='65%%' size='smaller'>%s</span>",
                                       name, caveat_of(view_node) ? caveat_of(view_node) : "");
    if (caveat_of(view_node))
        return g_markup_printf_escaped("%s  <span alpha='65%%' size='smaller'>%s</span>", name,
                                       caveat_of(view_node));
    if (view_node->kind == PROF_KIND_ZONE)
        return g_markup_escape_text(name, -1);
    if (view_node->kind == PROF_KIND_VARIANT) {
        g_autofree char *build = prof_text_of_build(view_node);
        return g_markup_printf_escaped("%s  <span alpha='65%%' size='smaller'>%s</span>", name,
                                       build);
    }

    /* Outside the tree, only the device's name tells apart the rows of one kernel on two
     * devices. */
    gboolean needs_device = (prof_view_node_is_by_name(view_node) || view_node->callee) &&
                            view_node->root->kind == PROF_KIND_DEVICE;
    if (!needs_device && prof_node_is_opencl_call(view_node->node))
        return g_markup_escape_text(name, -1);
    g_autofree char *device = prof_dup_printable(needs_device ? view_node->root->name : "");
    return g_markup_printf_escaped("%s  <span alpha='65%%' size='smaller'>%s%s%s</span>", name,
                                   _(prof_kind_title(view_node->kind)), needs_device ? " · " : "",
                                   device);
}

static void show_name(GtkWidget *cell, const ProfViewNode *view_node, const ProfTableOrder *order)
{
    GtkWidget *expander = prof_table_cell_get_expander(cell);
    show_expander(expander, view_node, order);
    /* A row that is shown only because it contains a match is dimmed. */
    gboolean is_ancestor_of_match = order->search->key && order->shape == PROF_TABLE_TREE &&
                                    !prof_search_matches(order->search, view_node->search_key);
    gtk_widget_set_opacity(gtk_widget_get_last_child(cell), is_ancestor_of_match ? 0.55 : 1);
    if (g_object_get_data(G_OBJECT(cell), "view-node") == view_node &&
        g_object_get_data(G_OBJECT(cell), "title") == view_node->title &&
        g_object_get_data(G_OBJECT(cell), "caveat") == caveat_of(view_node))
        return;
    g_object_set_data(G_OBJECT(cell), "title", (gpointer)view_node->title);
    g_object_set_data(G_OBJECT(cell), "caveat", (gpointer)caveat_of(view_node));
    g_object_set_data(G_OBJECT(cell), "view-node", (gpointer)view_node);

    GtkWidget *swatch = gtk_widget_get_next_sibling(expander);
    gtk_widget_set_visible(swatch, view_node != view_node->root);
    prof_bar_set(PROF_BAR(swatch), view_node, 1);

    g_autofree char *markup = name_markup(view_node);
    gtk_inscription_set_markup(GTK_INSCRIPTION(gtk_widget_get_last_child(cell)), markup);
}

static void show_figure(GtkWidget *widget, ProfColumn column, const ProfViewNode *view_node,
                        gboolean may_resize)
{
    ProfShortText label = prof_column_text(view_node->node, column);
    if (may_resize)
        prof_show_figure(GTK_INSCRIPTION(widget), label.text);
    else
        gtk_inscription_set_text(GTK_INSCRIPTION(widget), label.text);
}

static void color_change(GtkInscription *cell, const ProfNode *node, ProfStatistic statistic)
{
    double change = prof_statistic(node, statistic);
    gboolean is_plain = isnan(change) || prof_baseline_is_within_noise(node, statistic);
    GdkRGBA color = prof_color_of_change(is_plain ? 0 : change, PROF_SHADE_STRONG);
    g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
    pango_attr_list_insert(attributes,
                           pango_attr_foreground_new((guint16)(color.red * G_MAXUINT16),
                                                     (guint16)(color.green * G_MAXUINT16),
                                                     (guint16)(color.blue * G_MAXUINT16)));
    if (!pango_attr_list_equal(attributes, gtk_inscription_get_attributes(cell)))
        gtk_inscription_set_attributes(cell, attributes);
}

static void make_link(GtkWidget *cell, gboolean is_link)
{
    if (is_link == gtk_widget_has_css_class(cell, "jump"))
        return;
    (is_link ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(cell, "jump");
    gtk_widget_set_cursor_from_name(cell, is_link ? "pointer" : NULL);
    gtk_widget_set_tooltip_text(cell, is_link ? _("Show This Call on the Timeline") : NULL);
}

void prof_table_cell_show(GtkWidget *cell, ProfColumn column, const ProfViewNode *view_node,
                          const ProfTableOrder *order, gboolean may_resize)
{
    if (column == PROF_COLUMN_SHARE) {
        show_figure(gtk_widget_get_first_child(cell), column, view_node, may_resize);
        prof_bar_set(PROF_BAR(gtk_widget_get_last_child(cell)), view_node,
                     prof_column_value(view_node->node, column));
    } else if (column != PROF_COLUMN_NAME) {
        show_figure(cell, column, view_node, may_resize);
        if (may_resize && prof_column_is_change(column))
            color_change(GTK_INSCRIPTION(cell), view_node->node, prof_column_statistic(column));
        if (may_resize && column == PROF_COLUMN_MAX)
            make_link(cell, prof_can_jump_from(view_node));
    } else if (may_resize) {
        show_name(cell, view_node, order);
    }
}
