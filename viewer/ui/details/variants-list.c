#include "ui/details/variants-list.h"

#include "core/view/columns.h"
#include "core/view/display-text.h"
#include "snapshot/analysis/variant-labels.h"
#include "ui/common/bar.h"
#include "ui/common/labels.h"
#include "ui/common/steady-order.h"

#include <glib/gi18n.h>
#include <math.h>

/* Only the first variants are listed. The table has them all. */
#define MAX_ROWS 8

typedef struct {
    ProfViewNode *view_node;
    const char *title; /* the view node's, when it was shown */
    GtkListBoxRow *row;
    ProfBar *swatch;
    GtkLabel *sizes, *build, *memory, *options;
    GtkInscription *figures;
} Row;

struct _ProfVariantsList {
    AdwBin parent_instance;
    GtkWidget *orders;
    GtkToggleButton *by_total, *by_mean;
    gboolean has_chosen_order;
    GtkListBox *list;
    GtkLabel *overflow;
    Row rows[MAX_ROWS];
    GPtrArray *variants; /* (element-type ProfViewNode) in the order of the rows */
    ProfSteadyOrder steady;
    ProfSession *session; /* (transfer none) the details pane owns it */
};

G_DEFINE_FINAL_TYPE(ProfVariantsList, prof_variants_list, ADW_TYPE_BIN)

static GtkLabel *append_label(GtkWidget *box, const char *const *classes)
{
    GtkLabel *label =
        g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "max-width-chars", 1, "wrap",
                     TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "ellipsize", PANGO_ELLIPSIZE_END,
                     "lines", 2, "css-classes", classes, NULL);
    gtk_box_append(GTK_BOX(box), GTK_WIDGET(label));
    return label;
}

static void build_row(ProfVariantsList *self, Row *row)
{
    static const char *const dim[] = {"caption", "dim-label", NULL};
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 1);
    GtkWidget *title = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
    row->swatch = PROF_BAR(prof_bar_new("swatch"));
    gtk_box_append(GTK_BOX(title), GTK_WIDGET(row->swatch));
    row->sizes = append_label(title, (const char *[]){"caption-heading", NULL});
    gtk_box_append(GTK_BOX(box), title);
    row->figures =
        g_object_new(GTK_TYPE_INSCRIPTION, "text-overflow", GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END,
                     "css-classes", (const char *[]){"caption", "numeric", NULL}, NULL);
    gtk_box_append(GTK_BOX(box), GTK_WIDGET(row->figures));
    row->build = append_label(box, dim);
    row->memory = append_label(box, dim);
    row->options = append_label(box, dim);
    row->row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);
    gtk_list_box_append(self->list, GTK_WIDGET(row->row));
}

/* `text` is (transfer full). An empty one hides the label. */
static void set_optional_text(GtkLabel *label, char *text)
{
    gtk_label_set_text(label, text);
    gtk_widget_set_visible(GTK_WIDGET(label), *text != '\0');
    g_free(text);
}

/* Keeps lines from breaking inside a build option, where a hyphen that is added or left at a line's
 * end would misspell it. */
static void keep_options_whole(GtkLabel *label)
{
    g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
    pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(FALSE));
    const char *text = gtk_label_get_text(label);
    for (const char *option = text; (option = strchr(option, '-'));) {
        PangoAttribute *unbroken = pango_attr_allow_breaks_new(FALSE);
        unbroken->start_index = (guint)(option - text);
        option += strcspn(option, " ");
        unbroken->end_index = (guint)(option - text);
        pango_attr_list_insert(attributes, unbroken);
    }
    gtk_label_set_attributes(label, attributes);
}

static void show_row(Row *row, ProfViewNode *view_node, gboolean is_selected)
{
    if (view_node != row->view_node || view_node->title != row->title) {
        prof_bar_set(row->swatch, view_node, 1);
        set_optional_text(row->sizes, prof_text_of_name(view_node));
        set_optional_text(row->build, prof_text_of_build(view_node));
        set_optional_text(row->memory, prof_text_of_memory(view_node));
        set_optional_text(row->options, prof_text_of_options(view_node));
        keep_options_whole(row->sizes);
        keep_options_whole(row->options);
    }
    row->view_node = view_node;
    row->title = view_node->title;
    gtk_label_set_ellipsize(row->options, is_selected ? PANGO_ELLIPSIZE_NONE : PANGO_ELLIPSIZE_END);

    const ProfNode *node = view_node->node;
    g_autofree char *calls = prof_text_of_calls(node, node->figures->count);
    /* Translators: the first is a number of calls, such as "12 calls". */
    g_autofree char *figures = g_strdup_printf(_("%s · mean %s · total %s"), calls,
                                               prof_column_text(node, PROF_COLUMN_MEAN).text,
                                               prof_column_text(node, PROF_COLUMN_TOTAL).text);
    gtk_inscription_set_text(row->figures, figures);
}

static int compare_totals(gconstpointer a, gconstpointer b)
{
    const ProfNode *first = (*(ProfViewNode *const *)a)->node,
                   *second = (*(ProfViewNode *const *)b)->node;
    ProfU128 first_time = first ? first->time : 0, second_time = second ? second->time : 0;
    return (first_time < second_time) - (first_time > second_time);
}

static double mean_of(const ProfViewNode *variant)
{
    const ProfNode *node = variant->node;
    return node && node->figures->count > 0 ? (double)prof_figures_mean(node->figures) : INFINITY;
}

static int compare_means(gconstpointer a, gconstpointer b)
{
    double first = mean_of(*(ProfViewNode *const *)a), second = mean_of(*(ProfViewNode *const *)b);
    return (first > second) - (first < second);
}

static void order_variants(ProfVariantsList *self, const ProfViewNode *kernel)
{
    GPtrArray *variants = self->variants;
    guint count = kernel->kind == PROF_KIND_KERNEL && !kernel->callee ? kernel->children->len : 0;
    gboolean is_same = count > 0 && variants->len == count &&
                       ((ProfViewNode *)variants->pdata[0])->parent == kernel;
    if (is_same && prof_steady_order_should_hold(&self->steady, self->session))
        return;
    g_ptr_array_set_size(variants, 0);
    if (count > 0)
        g_ptr_array_extend(variants, kernel->children, NULL, NULL);
    /* Until the user chooses, a kernel that was built in several ways has its fastest first. */
    gboolean has_fastest = count > 0 && kernel->node && prof_kernel_fastest_variant(kernel->node);
    if (!self->has_chosen_order)
        gtk_toggle_button_set_active(has_fastest ? self->by_mean : self->by_total, TRUE);
    gtk_widget_set_visible(self->orders, count > 1);
    g_ptr_array_sort(variants,
                     gtk_toggle_button_get_active(self->by_mean) ? compare_means : compare_totals);
}

guint prof_variants_list_show(ProfVariantsList *self, ProfSession *session)
{
    self->session = session;
    ProfViewNode *selection = prof_session_get_selection(session);
    gboolean is_variant = selection->kind == PROF_KIND_VARIANT;
    order_variants(self, is_variant ? selection->parent : selection);

    GtkListBoxRow *selected = NULL;
    guint count = 0, hidden_count = 0;
    for (guint i = 0; i < self->variants->len; i++) {
        ProfViewNode *variant = self->variants->pdata[i];
        gboolean reserves_row_for_selection = is_variant && !selected && variant != selection;
        if (!variant->node || count + reserves_row_for_selection >= MAX_ROWS) {
            hidden_count += variant->node != NULL;
            continue;
        }
        Row *row = &self->rows[count++];
        if (!row->row)
            build_row(self, row);
        show_row(row, variant, variant == selection);
        selected = variant == selection ? row->row : selected;
    }
    for (guint i = 0; i < MAX_ROWS && self->rows[i].row; i++)
        gtk_widget_set_visible(GTK_WIDGET(self->rows[i].row), i < count);
    gtk_list_box_select_row(self->list, selected);

    prof_show_overflow(self->overflow, hidden_count);
    return count;
}

static void on_pointer_crossed(ProfVariantsList *self)
{
    if (gtk_widget_get_mapped(GTK_WIDGET(self)))
        prof_variants_list_show(self, self->session);
}

static void on_order_clicked(ProfVariantsList *self)
{
    self->has_chosen_order = TRUE;
    g_ptr_array_set_size(self->variants, 0);
    prof_variants_list_show(self, self->session);
}

static GtkToggleButton *append_order(ProfVariantsList *self, const char *label)
{
    GtkWidget *button = gtk_toggle_button_new_with_label(label);
    gtk_widget_add_css_class(button, "caption-heading");
    g_signal_connect_data(button, "clicked", G_CALLBACK(on_order_clicked), self, NULL,
                          G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    gtk_box_append(GTK_BOX(self->orders), button);
    return GTK_TOGGLE_BUTTON(button);
}

/* A second click goes back to the whole kernel. */
static void on_row_activated(ProfVariantsList *self, GtkListBoxRow *row)
{
    ProfViewNode *variant = self->rows[gtk_list_box_row_get_index(row)].view_node;
    gboolean is_selected = prof_session_get_selection(self->session) == variant;
    prof_session_select(self->session, is_selected ? variant->parent : variant);
}

static void prof_variants_list_finalize(GObject *object)
{
    g_ptr_array_unref(PROF_VARIANTS_LIST(object)->variants);
    G_OBJECT_CLASS(prof_variants_list_parent_class)->finalize(object);
}

static void prof_variants_list_class_init(ProfVariantsListClass *class)
{
    G_OBJECT_CLASS(class)->finalize = prof_variants_list_finalize;
}

static void prof_variants_list_init(ProfVariantsList *self)
{
    self->list = g_object_new(GTK_TYPE_LIST_BOX, "css-classes",
                              (const char *[]){"boxed-list", "variants", NULL}, NULL);
    g_signal_connect_swapped(self->list, "row-activated", G_CALLBACK(on_row_activated), self);
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);
    self->orders = g_object_new(GTK_TYPE_BOX, "homogeneous", TRUE, NULL);
    gtk_widget_add_css_class(self->orders, "linked");
    self->by_total = append_order(self, _("Largest Total"));
    self->by_mean = append_order(self, _("Lowest Mean"));
    gtk_toggle_button_set_group(self->by_mean, self->by_total);
    gtk_box_append(GTK_BOX(box), self->orders);
    gtk_box_append(GTK_BOX(box), GTK_WIDGET(self->list));
    self->overflow = append_label(box, (const char *[]){"caption", "dim-label", NULL});
    adw_bin_set_child(ADW_BIN(self), box);
    self->variants = g_ptr_array_new();
    prof_steady_order_init(&self->steady, GTK_WIDGET(self->list), G_CALLBACK(on_pointer_crossed),
                           self);
}
