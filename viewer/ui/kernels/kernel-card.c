#include "ui/kernels/kernel-card.h"

#include "core/view/columns.h"
#include "core/view/display-text.h"
#include "ui/common/bar.h"
#include "ui/common/labels.h"
#include "ui/histogram/histogram.h"

#include <glib/gi18n.h>

struct _ProfKernelCard {
    GtkFlowBoxChild parent_instance;
    ProfBar *swatch;
    GtkInscription *name, *total, *device, *figures, *change;
    ProfHistogram *histogram;
    const ProfItem *item;
};

G_DEFINE_FINAL_TYPE(ProfKernelCard, prof_kernel_card, GTK_TYPE_FLOW_BOX_CHILD)

static void show_identity(ProfKernelCard *self, const ProfItem *item)
{
    g_autofree char *name = prof_describe_name(item);
    g_autofree char *device = prof_dup_printable(item->root->name);
    gtk_inscription_set_text(self->name, name);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->name), name);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->device), device);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
    prof_bar_set(self->swatch, item, 1);
}

static char *describe_sort(const ProfItem *item)
{
    guint variants = item->children->len;
    if (prof_item_has_several_variants(item))
        return g_strdup_printf(
            g_dngettext(NULL, "Kernel, %u variant", "Kernel, %u variants", variants), variants);
    return g_strdup(prof_describe_kind(item->kind));
}

void prof_kernel_card_show(ProfKernelCard *self, ProfSession *session, ProfItem *item)
{
    if (item != self->item)
        show_identity(self, item);
    self->item = item;

    const ProfNode *node = item->node;
    g_autofree char *calls = prof_describe_calls(node, node->figures.count);
    g_autofree char *total =
        g_strdup_printf(_("Total %s"), prof_column_text(node, PROF_COLUMN_TOTAL).text);
    ProfLabel mean = prof_column_text(node, PROF_COLUMN_MEAN);
    ProfLabel throughput = prof_column_text(node, PROF_COLUMN_THROUGHPUT);
    /* Translators: the first is a number of calls, such as "12 calls". */
    g_autofree char *figures =
        *throughput.text
            ? g_strdup_printf(_("%s · mean %s · %s GB/s"), calls, mean.text, throughput.text)
            : g_strdup_printf(_("%s · mean %s · max %s"), calls, mean.text,
                              prof_column_text(node, PROF_COLUMN_MAX).text);
    g_autofree char *sort = describe_sort(item), *device = prof_dup_printable(item->root->name);
    g_autofree char *where = g_strdup_printf("%s · %s", sort, device);
    gtk_inscription_set_text(self->device, where);
    prof_show_figure(self->total, total);
    gtk_inscription_set_text(self->figures, figures);
    g_autofree char *change = prof_describe_change(node);
    gtk_inscription_set_text(self->change, change);
    gtk_widget_set_visible(GTK_WIDGET(self->change), prof_node_is_compared(node));
    prof_histogram_show(self->histogram, session, item);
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
