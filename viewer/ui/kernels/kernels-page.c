#include "ui/kernels/kernels-page.h"

#include "ui/common/labels.h"
#include "ui/common/steady-order.h"
#include "ui/kernels/builds-list.h"
#include "ui/kernels/fact-cards.h"
#include "ui/kernels/kernel-card.h"

/* Each card is a dozen widgets, all laid out at once. The table lists the rest. */
#define MAX_CARDS 120

struct _ProfKernelsPage {
    AdwBin parent_instance;
    GtkStack *pages;
    ProfFactCards *facts;
    GtkFlowBox *cards;
    GtkLabel *overflow;
    ProfBuildsList *builds;

    ProfSession *session;
    GPtrArray *commands; /* (element-type ProfViewNode) in the order of the cards */
    GHashTable *known;   /* the same view nodes, as a set */
    ProfSteadyOrder steady;
    gboolean is_syncing;
};

G_DEFINE_FINAL_TYPE(ProfKernelsPage, prof_kernels_page, ADW_TYPE_BIN)

static int compare_commands(gconstpointer a, gconstpointer b)
{
    const ProfViewNode *first = *(ProfViewNode *const *)a, *second = *(ProfViewNode *const *)b;
    if (first->kind != second->kind)
        return (int)first->kind - (int)second->kind;
    return (first->node->time < second->node->time) - (first->node->time > second->node->time);
}

static gboolean is_shown(ProfKernelsPage *self, const ProfViewNode *view_node)
{
    const ProfSearch *search = prof_session_get_search(self->session);
    return view_node->node && (!search->key || prof_view_node_leads_to_match(view_node, search));
}

static void collect_commands(ProfKernelsPage *self)
{
    prof_view_nodes_search(prof_session_get_view_nodes(self->session),
                           prof_session_get_search(self->session));
    /* A reset, a range, a search or another metric can remove a command. */
    for (guint i = self->commands->len; i-- > 0;)
        if (!is_shown(self, self->commands->pdata[i]))
            g_hash_table_remove(self->known, g_ptr_array_steal_index(self->commands, i));

    const GPtrArray *groups = prof_session_get_view_nodes(self->session)->by_name->children;
    for (guint i = 0; i < groups->len; i++) {
        const ProfViewNode *group = groups->pdata[i];
        for (guint j = 0; group->kind == PROF_KIND_DEVICE && j < group->children->len; j++) {
            ProfViewNode *view_node = group->children->pdata[j];
            if (is_shown(self, view_node) && g_hash_table_add(self->known, view_node))
                g_ptr_array_add(self->commands, view_node);
        }
    }
}

static void sync_selection(ProfKernelsPage *self)
{
    const ProfViewNode *selection = prof_session_get_selection(self->session);
    GtkFlowBoxChild *card = NULL;
    guint position;
    if (selection && selection->kind == PROF_KIND_VARIANT)
        selection = selection->parent;
    if (selection && g_ptr_array_find(self->commands, selection->by_name, &position))
        card = gtk_flow_box_get_child_at_index(self->cards, (int)position);
    self->is_syncing = TRUE;
    if (card)
        gtk_flow_box_select_child(self->cards, card);
    else
        gtk_flow_box_unselect_all(self->cards);
    self->is_syncing = FALSE;
}

static const char *empty_page_name(ProfKernelsPage *self)
{
    const ProfViewModel *model = prof_session_get_model(self->session);
    if (!model)
        return "empty";
    PROF_FOR_EACH_CHILD (track, model->whole->snapshot->tracks->top)
        if (track->kind == PROF_KIND_DEVICE)
            return model->options.metric ? "other-metric" : "none-shown";
    for (const ProfRun *run = model->whole->snapshot->runs; run; run = run->next)
        if (run->has_layer)
            return "none-yet";
    return "empty";
}

static void show_cards(ProfKernelsPage *self, gboolean hold)
{
    collect_commands(self);
    if (!hold)
        g_ptr_array_sort(self->commands, compare_commands);

    /* Sorting gives the cards other view nodes rather than moving them, so the view never
     * scrolls. */
    int count = (int)MIN(self->commands->len, MAX_CARDS);
    for (int i = 0; i < count; i++) {
        if (!gtk_flow_box_get_child_at_index(self->cards, i))
            gtk_flow_box_append(self->cards, GTK_WIDGET(prof_kernel_card_new()));
        prof_kernel_card_show(PROF_KERNEL_CARD(gtk_flow_box_get_child_at_index(self->cards, i)),
                              self->session, self->commands->pdata[i]);
    }
    for (GtkFlowBoxChild *card; (card = gtk_flow_box_get_child_at_index(self->cards, count));)
        gtk_flow_box_remove(self->cards, GTK_WIDGET(card));
    sync_selection(self);

    guint hidden_count = self->commands->len - (guint)count;
    prof_show_overflow(self->overflow, hidden_count);
    /* A search or another metric is about the commands alone. */
    const ProfViewModel *model = prof_session_get_model(self->session);
    gboolean is_narrowed =
        prof_session_get_search(self->session)->key || (model && model->options.metric);
    gboolean has_facts = prof_fact_cards_show(self->facts, is_narrowed ? NULL : model);
    has_facts |= prof_builds_list_show(self->builds, self->session);
    gtk_stack_set_visible_child_name(self->pages,
                                     count > 0 || has_facts ? "cards" : empty_page_name(self));
}

static void on_updated(ProfKernelsPage *self)
{
    if (gtk_widget_get_mapped(GTK_WIDGET(self)))
        show_cards(self, prof_steady_order_should_hold(&self->steady, self->session));
}

static void on_map(ProfKernelsPage *self)
{
    show_cards(self, FALSE);
}

static void on_card_selected(ProfKernelsPage *self)
{
    g_autoptr(GList) selected =
        self->is_syncing ? NULL : gtk_flow_box_get_selected_children(self->cards);
    if (selected)
        prof_session_select(self->session,
                            self->commands->pdata[gtk_flow_box_child_get_index(selected->data)]);
}

void prof_kernels_page_set_session(ProfKernelsPage *self, ProfSession *session)
{
    self->session = g_object_ref(session);
    g_signal_connect_object(session, "updated", G_CALLBACK(on_updated), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "search-changed", G_CALLBACK(on_updated), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "selection-changed", G_CALLBACK(sync_selection), self,
                            G_CONNECT_SWAPPED);
}

static void prof_kernels_page_finalize(GObject *object)
{
    ProfKernelsPage *self = PROF_KERNELS_PAGE(object);
    g_ptr_array_unref(self->commands);
    g_hash_table_unref(self->known);
    g_clear_object(&self->session);
    G_OBJECT_CLASS(prof_kernels_page_parent_class)->finalize(object);
}

static void prof_kernels_page_class_init(ProfKernelsPageClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = prof_kernels_page_finalize;
    g_type_ensure(PROF_TYPE_BUILDS_LIST);
    g_type_ensure(PROF_TYPE_FACT_CARDS);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/libprof/ProfViewer/kernels/kernels-page.ui");
    gtk_widget_class_bind_template_child(widget_class, ProfKernelsPage, pages);
    gtk_widget_class_bind_template_child(widget_class, ProfKernelsPage, facts);
    gtk_widget_class_bind_template_child(widget_class, ProfKernelsPage, cards);
    gtk_widget_class_bind_template_child(widget_class, ProfKernelsPage, overflow);
    gtk_widget_class_bind_template_child(widget_class, ProfKernelsPage, builds);
    gtk_widget_class_bind_template_callback(widget_class, on_card_selected);
    gtk_widget_class_bind_template_callback(widget_class, on_map);
}

static void prof_kernels_page_init(ProfKernelsPage *self)
{
    self->commands = g_ptr_array_new();
    self->known = g_hash_table_new(NULL, NULL);
    gtk_widget_init_template(GTK_WIDGET(self));
    prof_steady_order_init(&self->steady, GTK_WIDGET(self->cards), G_CALLBACK(on_updated), self);
}
