#include "ui/kernels/kernel-card.h"

#include "core/base/display-format.h"
#include "core/view/columns.h"
#include "core/view/display-text.h"
#include "core/view/later-calls.h"
#include "snapshot/analysis/variant-labels.h"
#include "ui/common/bar.h"
#include "ui/common/labels.h"
#include "ui/common/settings.h"
#include "ui/histogram/histogram.h"

#include <glib/gi18n.h>

struct _ProfKernelCard {
    GtkFlowBoxChild parent_instance;
    ProfBar *swatch;
    GtkInscription *name, *total, *device, *figures, *outliers, *fastest, *change;
    ProfHistogram *histogram;
    const ProfViewNode *view_node;
};

G_DEFINE_FINAL_TYPE(ProfKernelCard, prof_kernel_card, GTK_TYPE_FLOW_BOX_CHILD)

static void show_identity(ProfKernelCard *self, const ProfViewNode *view_node)
{
    g_autofree char *name = prof_text_of_name(view_node);
    g_autofree char *device = prof_dup_printable(view_node->root->name);
    gtk_inscription_set_text(self->name, name);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->name), name);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->device), device);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

static char *describe_kind(const ProfViewNode *view_node)
{
    guint variants = view_node->children->len;
    if (prof_view_node_has_several_variants(view_node))
        return g_strdup_printf(
            g_dngettext(NULL, "Kernel, %u variant", "Kernel, %u variants", variants), variants);
    return g_strdup(_(prof_kind_title(view_node->kind)));
}

static void show_fastest(ProfKernelCard *self, const ProfNode *kernel)
{
    const ProfNode *fastest = prof_kernel_fastest_variant(kernel);
    gtk_widget_set_visible(GTK_WIDGET(self->fastest), fastest != NULL);
    if (!fastest)
        return;
    g_autofree char *label = prof_dup_printable(prof_variant_label(fastest));
    /* Translators: a kernel's variant with the least mean time; that time, and then its name. */
    g_autofree char *text = g_strdup_printf(
        _("Fastest, mean %s:\n%s"), prof_column_text(fastest, PROF_COLUMN_MEAN).text, label);
    gtk_inscription_set_text(self->fastest, text);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->fastest), text);
}

static char *describe_calls(const ProfNode *node)
{
    g_autofree char *calls = prof_text_of_calls(node, node->figures->count);
    ProfShortText mean = prof_column_text(node, PROF_COLUMN_MEAN);
    ProfShortText throughput = prof_column_text(node, PROF_COLUMN_THROUGHPUT);
    if (node->figures->count < 2)
        return *throughput.text ? g_strdup_printf(_("%s · %s GB/s"), calls, throughput.text)
                                : g_steal_pointer(&calls);
    /* Translators: the first is a number of calls, such as "12 calls". */
    return *throughput.text
               ? g_strdup_printf(_("%s · mean %s · %s GB/s"), calls, mean.text, throughput.text)
               : g_strdup_printf(_("%s · mean %s · max %s"), calls, mean.text,
                                 prof_column_text(node, PROF_COLUMN_MAX).text);
}

/* The second line of figures: of the later calls, if the first are left out. */
static char *describe_rest(const ProfNode *node, gboolean is_without_first)
{
    ProfFigures later = is_without_first ? prof_later_calls_of(node) : (ProfFigures){0};
    ProfScale scale = prof_scale_of(prof_node_tree(node)->unit);
    char *text =
        later.count > 0 && later.count < node->figures->count
            ? g_strdup_printf(_("Later calls: mean %s · max %s%s"),
                              prof_format_amount((double)prof_figures_mean(&later), scale).text,
                              later.rough_max ? "≤" : "",
                              prof_format_amount((double)later.max, scale).text)
            : prof_text_of_outliers(node);
    prof_figures_clear(&later);
    return text;
}

void prof_kernel_card_show(ProfKernelCard *self, ProfSession *session, ProfViewNode *view_node,
                           gboolean names_device)
{
    if (view_node != self->view_node)
        show_identity(self, view_node);
    self->view_node = view_node;
    prof_bar_set(self->swatch, view_node, 1);

    const ProfNode *node = view_node->node;
    gboolean has_several = node->figures->count > 1,
             is_without_first = g_settings_get_boolean(prof_settings(), "without-first-calls");
    g_autofree char *total =
        g_strdup_printf(_("Total %s"), prof_column_text(node, PROF_COLUMN_TOTAL).text);
    g_autofree char *figures = describe_calls(node), *kind = describe_kind(view_node),
                    *device = names_device ? prof_dup_printable(view_node->root->name) : NULL;
    g_autofree char *where = g_strjoin(" · ", kind, device, NULL);
    gtk_inscription_set_text(self->device, where);
    prof_show_figure(self->total, total);
    gtk_inscription_set_text(self->figures, figures);
    g_autofree char *outliers = describe_rest(node, is_without_first);
    gtk_inscription_set_text(self->outliers, outliers);
    gtk_widget_set_visible(GTK_WIDGET(self->outliers), has_several);
    gtk_widget_set_visible(GTK_WIDGET(self->histogram), has_several);
    prof_histogram_leave_out_first(self->histogram, is_without_first);
    show_fastest(self, node);
    g_autofree char *change = prof_text_of_change(node);
    gtk_inscription_set_text(self->change, change);
    gtk_widget_set_visible(GTK_WIDGET(self->change), prof_node_is_compared(node));
    prof_histogram_show(self->histogram, session, view_node);
}

static void prof_kernel_card_class_init(ProfKernelCardClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    g_type_ensure(PROF_TYPE_BAR);
    g_type_ensure(PROF_TYPE_HISTOGRAM);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/libprof/ProfViewer/kernels/kernel-card.ui");
    gtk_widget_class_bind_template_child(widget_class, ProfKernelCard, swatch);
    gtk_widget_class_bind_template_child(widget_class, ProfKernelCard, name);
    gtk_widget_class_bind_template_child(widget_class, ProfKernelCard, total);
    gtk_widget_class_bind_template_child(widget_class, ProfKernelCard, device);
    gtk_widget_class_bind_template_child(widget_class, ProfKernelCard, figures);
    gtk_widget_class_bind_template_child(widget_class, ProfKernelCard, outliers);
    gtk_widget_class_bind_template_child(widget_class, ProfKernelCard, fastest);
    gtk_widget_class_bind_template_child(widget_class, ProfKernelCard, change);
    gtk_widget_class_bind_template_child(widget_class, ProfKernelCard, histogram);
}

static void prof_kernel_card_init(ProfKernelCard *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

ProfKernelCard *prof_kernel_card_new(void)
{
    return g_object_new(PROF_TYPE_KERNEL_CARD, NULL);
}
