#include "ui/kernels/card-grid.h"

#include "snapshot/analysis/ranking.h"
#include "ui/kernels/kernel-card.h"

struct _ProfCardGrid {
    AdwBin parent_instance;
    GtkFlowBox *box;
    ProfSession *session;
    ProfCardSort sort;
    GPtrArray *shown; /* (element-type ProfViewNode) in the order of the cards */
    gboolean is_syncing;
};

G_DEFINE_FINAL_TYPE(ProfCardGrid, prof_card_grid, ADW_TYPE_BIN)

static gboolean belongs(ProfCardGrid *self, const ProfViewNode *view_node)
{
    const ProfSearch *search = prof_session_get_search(self->session);
    const ProfNode *node = view_node->node;
    return node && prof_kind_is_timed(node->kind) &&
           (node->figures->count < 2 || !node->figures->buckets) == self->sort.is_small &&
           (!search->key || prof_view_node_leads_to_match(view_node, search));
}

static void rank(ProfCardGrid *self, ProfRanking *ranking)
{
    const GPtrArray *groups = prof_session_get_view_nodes(self->session)->by_name->children;
    for (guint i = 0; i < groups->len; i++) {
        const ProfViewNode *group = groups->pdata[i];
        for (guint j = 0; group->kind == self->sort.track && j < group->children->len; j++) {
            const ProfViewNode *view_node = group->children->pdata[j];
            if (belongs(self, view_node))
                prof_ranking_offer(ranking, view_node, (double)view_node->node->time);
        }
    }
}

static int compare_kinds(gconstpointer a, gconstpointer b)
{
    return (int)(*(ProfViewNode *const *)a)->kind - (int)(*(ProfViewNode *const *)b)->kind;
}

GtkWidget *prof_card_grid_get_selected(ProfCardGrid *self)
{
    const ProfViewNode *selection = prof_session_get_selection(self->session);
    guint position;
    if (selection && selection->kind == PROF_KIND_VARIANT)
        selection = selection->parent;
    return selection && g_ptr_array_find(self->shown, selection->by_name, &position)
               ? GTK_WIDGET(gtk_flow_box_get_child_at_index(self->box, (int)position))
               : NULL;
}

static void sync_selection(ProfCardGrid *self)
{
    GtkWidget *card = prof_card_grid_get_selected(self);
    self->is_syncing = TRUE;
    if (card)
        gtk_flow_box_select_child(self->box, GTK_FLOW_BOX_CHILD(card));
    else
        gtk_flow_box_unselect_all(self->box);
    self->is_syncing = FALSE;
}

guint prof_card_grid_show(ProfCardGrid *self, gboolean holds, gboolean names_devices,
                          guint *left_out)
{
    /* A reset, a range, a search or another metric can remove a row. */
    for (guint i = self->shown->len; i-- > 0;)
        if (!holds || !belongs(self, self->shown->pdata[i]))
            g_ptr_array_remove_index(self->shown, i);
    ProfRanking ranking = {.most = self->sort.most};
    rank(self, &ranking);
    for (size_t i = 0; i < ranking.count && self->shown->len < self->sort.most; i++)
        if (!g_ptr_array_find(self->shown, ranking.all[i].item, NULL))
            g_ptr_array_add(self->shown, (gpointer)ranking.all[i].item);
    if (!holds)
        g_ptr_array_sort(self->shown, compare_kinds);

    /* Sorting gives the cards other view nodes rather than moving them, so the view never
     * scrolls. */
    int count = (int)self->shown->len;
    for (int i = 0; i < count; i++) {
        if (!gtk_flow_box_get_child_at_index(self->box, i))
            gtk_flow_box_append(self->box, GTK_WIDGET(prof_kernel_card_new()));
        prof_kernel_card_show(PROF_KERNEL_CARD(gtk_flow_box_get_child_at_index(self->box, i)),
                              self->session, self->shown->pdata[i], names_devices);
    }
    for (GtkFlowBoxChild *card; (card = gtk_flow_box_get_child_at_index(self->box, count));)
        gtk_flow_box_remove(self->box, GTK_WIDGET(card));
    sync_selection(self);
    gtk_widget_set_visible(GTK_WIDGET(self), count > 0);
    *left_out += (guint)ranking.offered - self->shown->len;
    return self->shown->len;
}

static void on_card_selected(ProfCardGrid *self)
{
    g_autoptr(GList) selected =
        self->is_syncing ? NULL : gtk_flow_box_get_selected_children(self->box);
    if (selected)
        prof_session_select(self->session,
                            self->shown->pdata[gtk_flow_box_child_get_index(selected->data)]);
}

void prof_card_grid_set_session(ProfCardGrid *self, ProfSession *session, ProfCardSort sort)
{
    self->session = session;
    self->sort = sort;
    g_signal_connect_object(session, "selection-changed", G_CALLBACK(sync_selection), self,
                            G_CONNECT_SWAPPED);
}

static void prof_card_grid_finalize(GObject *object)
{
    g_ptr_array_unref(PROF_CARD_GRID(object)->shown);
    G_OBJECT_CLASS(prof_card_grid_parent_class)->finalize(object);
}

static void prof_card_grid_class_init(ProfCardGridClass *class)
{
    G_OBJECT_CLASS(class)->finalize = prof_card_grid_finalize;
}

static void prof_card_grid_init(ProfCardGrid *self)
{
    self->shown = g_ptr_array_new();
    self->box = g_object_new(GTK_TYPE_FLOW_BOX, "homogeneous", TRUE, "row-spacing", 12,
                             "column-spacing", 12, "max-children-per-line", 6, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(self->box), "kernels");
    g_signal_connect_swapped(self->box, "selected-children-changed", G_CALLBACK(on_card_selected),
                             self);
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->box));
}
