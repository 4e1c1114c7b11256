#include "ui/kernels/kernels-page.h"

#include "core/base/display-format.h"
#include "ui/common/labels.h"
#include "ui/common/settings.h"
#include "ui/common/steady-order.h"
#include "ui/kernels/builds-list.h"
#include "ui/kernels/card-grid.h"
#include "ui/kernels/fact-cards.h"

#include <glib/gi18n.h>

/* The cards have their places only after a frame or two. */
#define FRAMES_TO_REVEAL 3
#define REVEAL_MARGIN 12

struct _ProfKernelsPage {
    AdwBin parent_instance;
    GtkStack *pages;
    GtkScrolledWindow *scroller;
    GtkWidget *content, *zones_title;
    GtkLabel *title, *overflow;
    ProfFactCards *facts;
    ProfCardGrid *commands, *small_commands, *zones, *small_zones;
    ProfBuildsList *builds;

    ProfSession *session;
    ProfSteadyOrder steady;
    GtkWidget *to_reveal; /* NULL is the selection's card */
    int frames_left;
};

G_DEFINE_FINAL_TYPE(ProfKernelsPage, prof_kernels_page, ADW_TYPE_BIN)

/* Returns (transfer none) (nullable) the name of the only device. */
static const char *find_only_device(const ProfViewModel *model)
{
    const ProfNode *first = model->tallies->top->first_child->next_sibling;
    return first && !first->next_sibling ? first->name : NULL;
}

static void show_cards(ProfKernelsPage *self, gboolean holds)
{
    const ProfViewModel *model = prof_session_get_model(self->session);
    if (!model)
        return;
    const ProfSearch *search = prof_session_get_search(self->session);
    prof_view_nodes_search(prof_session_get_view_nodes(self->session), search);
    const char *device = find_only_device(model);
    guint left_out = 0;
    guint commands = prof_card_grid_show(self->commands, holds, !device, &left_out) +
                     prof_card_grid_show(self->small_commands, holds, !device, &left_out),
          zones = prof_card_grid_show(self->zones, holds, FALSE, &left_out) +
                  prof_card_grid_show(self->small_zones, holds, FALSE, &left_out);
    prof_show_overflow(self->overflow, left_out);
    /* A search or another metric is about the cards alone. */
    gboolean has_devices =
        prof_fact_cards_show(self->facts, search->key || model->options.metric ? NULL : model) ||
        commands > 0;
    gboolean has_builds = prof_builds_list_show(self->builds, self->session);
    g_autofree char *title = prof_dup_printable(!has_devices ? _("Zones")
                                                : device     ? device
                                                             : _("Devices"));
    gtk_label_set_text(self->title, title);
    gtk_widget_set_visible(self->zones_title, has_devices && zones > 0);
    gtk_stack_set_visible_child_name(self->pages, has_devices || zones > 0 || has_builds ? "cards"
                                                  : search->key || model->options.range
                                                      ? "none-shown"
                                                      : "empty");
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

static gboolean reveal_now(GtkWidget *widget, GdkFrameClock *clock G_GNUC_UNUSED,
                           gpointer data G_GNUC_UNUSED)
{
    ProfKernelsPage *self = PROF_KERNELS_PAGE(widget);
    if (--self->frames_left > 0)
        return G_SOURCE_CONTINUE;
    GtkWidget *target = self->to_reveal;
    ProfCardGrid *grids[] = {self->commands, self->small_commands, self->zones, self->small_zones};
    for (size_t i = 0; !target && i < G_N_ELEMENTS(grids); i++)
        target = prof_card_grid_get_selected(grids[i]);
    graphene_rect_t area;
    if (target && gtk_widget_compute_bounds(target, self->content, &area))
        gtk_adjustment_clamp_page(gtk_scrolled_window_get_vadjustment(self->scroller),
                                  area.origin.y - REVEAL_MARGIN,
                                  area.origin.y + area.size.height + REVEAL_MARGIN);
    return G_SOURCE_REMOVE;
}

void prof_kernels_page_reveal(ProfKernelsPage *self, const char *part)
{
    self->to_reveal = g_str_equal(part, "facts")    ? GTK_WIDGET(self->facts)
                      : g_str_equal(part, "builds") ? GTK_WIDGET(self->builds)
                                                    : NULL;
    if (self->frames_left == 0)
        gtk_widget_add_tick_callback(GTK_WIDGET(self), reveal_now, NULL, NULL);
    self->frames_left = FRAMES_TO_REVEAL;
}

void prof_kernels_page_set_session(ProfKernelsPage *self, ProfSession *session)
{
    self->session = g_object_ref(session);
    g_signal_connect_object(session, "updated", G_CALLBACK(on_updated), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "search-changed", G_CALLBACK(on_updated), self,
                            G_CONNECT_SWAPPED);
    prof_settings_watch("without-first-calls", G_CALLBACK(on_updated), self);
    /* Each card is a dozen widgets, all laid out at once. The table lists the rest. */
    prof_card_grid_set_session(self->commands, session,
                               (ProfCardSort){PROF_KIND_DEVICE, FALSE, 120});
    prof_card_grid_set_session(self->small_commands, session,
                               (ProfCardSort){PROF_KIND_DEVICE, TRUE, 36});
    prof_card_grid_set_session(self->zones, session, (ProfCardSort){PROF_KIND_THREAD, FALSE, 24});
    prof_card_grid_set_session(self->small_zones, session,
                               (ProfCardSort){PROF_KIND_THREAD, TRUE, 12});
}

static void prof_kernels_page_finalize(GObject *object)
{
    ProfKernelsPage *self = PROF_KERNELS_PAGE(object);
    g_clear_object(&self->session);
    G_OBJECT_CLASS(prof_kernels_page_parent_class)->finalize(object);
}

static void prof_kernels_page_class_init(ProfKernelsPageClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = prof_kernels_page_finalize;
    g_type_ensure(PROF_TYPE_BUILDS_LIST);
    g_type_ensure(PROF_TYPE_CARD_GRID);
    g_type_ensure(PROF_TYPE_FACT_CARDS);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/libprof/ProfViewer/kernels/kernels-page.ui");
    gtk_widget_class_bind_template_child(widget_class, ProfKernelsPage, pages);
    gtk_widget_class_bind_template_child(widget_class, ProfKernelsPage, facts);
    gtk_widget_class_bind_template_child(widget_class, ProfKernelsPage, scroller);
    gtk_widget_class_bind_template_child(widget_class, ProfKernelsPage, content);
    gtk_widget_class_bind_template_child(widget_class, ProfKernelsPage, title);
    gtk_widget_class_bind_template_child(widget_class, ProfKernelsPage, zones_title);
    gtk_widget_class_bind_template_child(widget_class, ProfKernelsPage, commands);
    gtk_widget_class_bind_template_child(widget_class, ProfKernelsPage, small_commands);
    gtk_widget_class_bind_template_child(widget_class, ProfKernelsPage, zones);
    gtk_widget_class_bind_template_child(widget_class, ProfKernelsPage, small_zones);
    gtk_widget_class_bind_template_child(widget_class, ProfKernelsPage, overflow);
    gtk_widget_class_bind_template_child(widget_class, ProfKernelsPage, builds);
    gtk_widget_class_bind_template_callback(widget_class, on_map);
}

static void prof_kernels_page_init(ProfKernelsPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    prof_steady_order_init(&self->steady, self->content, G_CALLBACK(on_updated), self);
}
