#include "ui/kernels/fact-cards.h"

#include "core/view/device-facts.h"
#include "ui/common/drawing.h"
#include "ui/common/labels.h"

/* Each card is some thirty widgets, all laid out at once. A report has the rest. */
#define MAX_CARDS 26
#define CARD_WIDTH 264
#define BAR_HEIGHT 10
#define SWATCH_SIZE 10
#define FIGURE_CHARS 7

typedef struct {
    GtkWidget *box, *swatch;
    GtkInscription *figure;
    GtkLabel *text;
    int part;
} Row;

typedef struct {
    GtkWidget *child, *bar;
    GtkInscription *title, *subtitle;
    Row rows[PROF_MAX_FACTS];
    double shares[PROF_FACT_PLAIN];
} Card;

struct _ProfFactCards {
    AdwBin parent_instance;
    GtkFlowBox *box;
    Card cards[MAX_CARDS];
};

G_DEFINE_FINAL_TYPE(ProfFactCards, prof_fact_cards, ADW_TYPE_BIN)

static void fill_part(GtkWidget *widget, cairo_t *cairo, int part, double x, double width)
{
    static const char *const colors[] = {[PROF_FACT_KERNELS] = "blue_3",
                                         [PROF_FACT_BOTH] = "purple_2",
                                         [PROF_FACT_TRANSFERS] = "orange_2",
                                         [PROF_FACT_OTHER] = "green_4"};
    GdkRGBA color = part < PROF_FACT_IDLE ? prof_color_named(widget, colors[part])
                                          : prof_color_of_text(widget, 0.15F);
    gdk_cairo_set_source_rgba(cairo, &color);
    cairo_rectangle(cairo, x, 0, width, gtk_widget_get_height(widget));
    cairo_fill(cairo);
}

static void draw_swatch(GtkDrawingArea *area, cairo_t *cairo, int width, int height G_GNUC_UNUSED,
                        gpointer row)
{
    fill_part(GTK_WIDGET(area), cairo, ((Row *)row)->part, 0, width);
}

static void draw_bar(GtkDrawingArea *area, cairo_t *cairo, int width, int height G_GNUC_UNUSED,
                     gpointer card)
{
    gboolean is_mirrored = gtk_widget_get_direction(GTK_WIDGET(area)) == GTK_TEXT_DIR_RTL;
    double x = 0;
    for (int part = 0; part < PROF_FACT_PLAIN; part++) {
        double filled = ((Card *)card)->shares[part] * width;
        fill_part(GTK_WIDGET(area), cairo, part, is_mirrored ? width - x - filled : x, filled);
        x += filled;
    }
}

static GtkWidget *new_area(int width, int height, GtkDrawingAreaDrawFunc draw, gpointer data)
{
    GtkWidget *area =
        g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", width, "content-height", height,
                     "valign", GTK_ALIGN_CENTER, "overflow", GTK_OVERFLOW_HIDDEN, "accessible-role",
                     GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
    gtk_widget_add_css_class(area, "parts");
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(area), draw, data, NULL);
    return area;
}

static GtkInscription *append_line(GtkWidget *box, const char *style_class)
{
    GtkWidget *line = g_object_new(GTK_TYPE_INSCRIPTION, "text-overflow",
                                   GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END, NULL);
    gtk_widget_add_css_class(line, style_class);
    gtk_box_append(GTK_BOX(box), line);
    return GTK_INSCRIPTION(line);
}

static void make_row(Row *row, GtkWidget *parent)
{
    row->box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
    gtk_widget_add_css_class(row->box, "caption");
    row->figure = append_line(row->box, "numeric");
    g_object_set(row->figure, "min-chars", FIGURE_CHARS, "xalign", 1.0, "yalign", 0.0, NULL);
    row->swatch = new_area(SWATCH_SIZE, SWATCH_SIZE, draw_swatch, row);
    /* With a natural width of one character, a long text wraps and does not widen the card. */
    row->text = g_object_new(GTK_TYPE_LABEL, "hexpand", TRUE, "xalign", 0.0, "wrap", TRUE,
                             "wrap-mode", PANGO_WRAP_WORD_CHAR, "lines", 2, "ellipsize",
                             PANGO_ELLIPSIZE_END, "max-width-chars", 1, NULL);
    gtk_box_append(GTK_BOX(row->box), row->swatch);
    gtk_box_append(GTK_BOX(row->box), GTK_WIDGET(row->text));
    gtk_box_append(GTK_BOX(parent), row->box);
}

static void make_card(Card *card, GtkFlowBox *parent)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 3);
    gtk_widget_set_size_request(box, CARD_WIDTH, -1);
    card->title = append_line(box, "heading");
    card->subtitle = append_line(box, "caption");
    gtk_widget_add_css_class(GTK_WIDGET(card->subtitle), "dim-label");
    gtk_widget_set_margin_bottom(GTK_WIDGET(card->subtitle), 3);
    card->bar = new_area(0, BAR_HEIGHT, draw_bar, card);
    gtk_widget_set_margin_bottom(card->bar, 3);
    gtk_box_append(GTK_BOX(box), card->bar);
    for (Row *row = card->rows; row < card->rows + PROF_MAX_FACTS; row++)
        make_row(row, box);
    gtk_flow_box_append(parent, box);
    card->child = gtk_widget_get_parent(box);
    gtk_widget_add_css_class(card->child, "card");
}

static void show_row(Row *row, const ProfFact *fact)
{
    g_autofree char *tooltip = g_strjoin("\n", fact->text, fact->detail, NULL);
    row->part = fact->part;
    prof_show_figure(row->figure, fact->figure);
    gtk_label_set_text(row->text, fact->text);
    if (g_strcmp0(tooltip, gtk_widget_get_tooltip_text(row->box)) != 0)
        gtk_widget_set_tooltip_text(row->box, tooltip);
    gtk_widget_set_visible(row->swatch, fact->part != PROF_FACT_PLAIN);
    gtk_widget_queue_draw(row->swatch);
}

static void show_card(Card *card, const ProfFactList *list)
{
    gtk_inscription_set_text(card->title, list->title);
    gtk_inscription_set_text(card->subtitle, list->subtitle);
    gtk_widget_set_visible(GTK_WIDGET(card->subtitle), *list->subtitle != '\0');
    (list->is_warning ? gtk_widget_add_css_class
                      : gtk_widget_remove_css_class)(GTK_WIDGET(card->title), "error");
    gtk_accessible_update_property(GTK_ACCESSIBLE(card->child), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   list->title, -1);
    memset(card->shares, 0, sizeof card->shares);
    for (guint i = 0; i < PROF_MAX_FACTS; i++) {
        gtk_widget_set_visible(card->rows[i].box, i < list->count);
        if (i < list->count)
            show_row(&card->rows[i], &list->facts[i]);
        if (i < list->count && list->facts[i].part != PROF_FACT_PLAIN)
            card->shares[list->facts[i].part] = list->facts[i].share;
    }
    gtk_widget_set_visible(card->bar, list->count > 0 && list->facts->part != PROF_FACT_PLAIN);
    gtk_widget_queue_draw(card->bar);
}

gboolean prof_fact_cards_show(ProfFactCards *self, const ProfViewModel *model)
{
    g_autoptr(GPtrArray) lists = model ? prof_device_facts_list(model) : g_ptr_array_new();
    for (guint i = 0; i < MAX_CARDS; i++) {
        Card *card = &self->cards[i];
        if (i < lists->len && !card->child)
            make_card(card, self->box);
        if (i < lists->len)
            show_card(card, lists->pdata[i]);
        if (card->child)
            gtk_widget_set_visible(card->child, i < lists->len);
    }
    /* Room for a card that is not there would stay empty. */
    gtk_flow_box_set_max_children_per_line(self->box, MAX(lists->len, 1));
    gtk_widget_set_visible(GTK_WIDGET(self), lists->len > 0);
    return lists->len > 0;
}

static void prof_fact_cards_class_init(ProfFactCardsClass *class)
{
    gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "facts");
}

static void prof_fact_cards_init(ProfFactCards *self)
{
    self->box = g_object_new(GTK_TYPE_FLOW_BOX, "selection-mode", GTK_SELECTION_NONE, "row-spacing",
                             12, "column-spacing", 12, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(self->box), "kernels");
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->box));
}
