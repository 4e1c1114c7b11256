#include "ui/flame/flame.h"

#include "core/base/host-calls.h"
#include "core/layout/flame-layout.h"
#include "core/view/baseline-noise.h"
#include "core/view/columns.h"
#include "core/view/device-facts.h"
#include "core/view/display-text.h"
#include "core/view/sample-text.h"
#include "snapshot/analysis/tally-sums.h"
#include "snapshot/model/thread-states.h"
#include "ui/common/chart.h"
#include "ui/common/drawing.h"
#include "ui/common/settings.h"

#include <glib/gi18n.h>
#include <math.h>

#define ROW_PADDING 6
#define TEXT_INSET 6
#define MIN_LABEL_WIDTH 22
#define RADIUS 3
#define MAX_FOLDED_NAMES 8

struct _ProfFlame {
    GtkWidget parent_instance;
    ProfSession *session;
    ProfFlameLayout *layout;
    GPtrArray *zooms; /* (element-type ProfViewNode) a stack, each inside the one before */
    gboolean has_pointer;
    double pointer_x, pointer_y;
    const ProfViewNode *hovered;
    GtkLabel *tooltip; /* a custom tooltip widget, so that its figures stay live */
    const ProfViewNode *tooltip_node;
    int row_height;
};

G_DEFINE_FINAL_TYPE(ProfFlame, prof_flame, GTK_TYPE_WIDGET)

static guint zoom_changed_signal, height_changed_signal;

static graphene_rect_t area_of(ProfFlame *self, const ProfFlameBox *box)
{
    /* Whole pixels keep the edges sharp; the last pixel is the gap to the next box. */
    double width = gtk_widget_get_width(GTK_WIDGET(self)) + 1;
    float left = (float)round(box->x * width), right = (float)round((box->x + box->width) * width);
    return GRAPHENE_RECT_INIT(left, (float)floor(box->y * self->row_height),
                              right - left > 1 ? right - left - 1 : right - left,
                              (float)self->row_height - 1);
}

static const ProfFlameBox *box_at(ProfFlame *self, double x, double y)
{
    return prof_flame_layout_box_at(self->layout, x / gtk_widget_get_width(GTK_WIDGET(self)),
                                    y / self->row_height);
}

static ProfViewNode *view_node_at(ProfFlame *self, double x, double y)
{
    const ProfFlameBox *box = box_at(self, x, y);
    return box ? box->view_node : NULL;
}

static ProfStatistic main_change_of(ProfFlame *self, const ProfNode *node)
{
    return prof_baseline_main_change(node, prof_session_get_model(self->session)->compares_totals);
}

/* A function has only a total, and that compares only between whole runs. */
static gboolean shows_change(ProfFlame *self, const ProfNode *node)
{
    return prof_node_is_compared(node) && node->figures->count > 0 &&
           (!prof_series_is_sum(node, NULL) ||
            !isnan(prof_statistic(node, main_change_of(self, node))));
}

static ProfShortText change_label(ProfFlame *self, const ProfNode *node)
{
    ProfStatistic statistic = main_change_of(self, node);
    ProfShortText change = prof_figure_text(node, statistic), label = change;
    if (!*change.text)
        g_strlcpy(label.text, _("new"), sizeof label.text);
    else if (statistic == PROF_STAT_TOTAL_CHANGE)
        /* Translators: a change from the baseline, such as "-90.0%". */
        g_snprintf(label.text, sizeof label.text, _("total %s"), change.text);
    return label;
}

static void draw_label(ProfFlame *self, GtkSnapshot *snapshot, PangoLayout *text,
                       const ProfFlameBox *box, const graphene_rect_t *area)
{
    GtkWidget *widget = GTK_WIDGET(self);
    const ProfViewNode *view_node = box->view_node;
    gboolean is_root = view_node == view_node->root,
             is_function = view_node->kind == PROF_KIND_FUNCTION;
    g_autofree char *name = prof_text_of_name_in_full(view_node);
    const char *lead = box->folded > 0 ? "… › " : "";
    g_autofree char *markup = g_markup_printf_escaped(is_root       ? "%s<b>%s</b>"
                                                      : is_function ? "%s<i>%s</i>"
                                                                    : "%s%s",
                                                      lead, name);
    float room = area->size.width - 2 * TEXT_INSET, y = area->origin.y + ROW_PADDING / 2.0F - 1;
    int name_width, figure_width;
    GdkRGBA color = prof_color_of_text(widget, prof_view_node_is_elsewhere(view_node) ? 0.8F : 1);
    pango_layout_set_markup(text, markup, -1);
    pango_layout_set_width(text, (int)room * PANGO_SCALE);
    /* In a narrow box, the function says more than its class. */
    if ((view_node->kind == PROF_KIND_ZONE || view_node->kind == PROF_KIND_TRANSFER ||
         is_function) &&
        pango_layout_is_ellipsized(text)) {
        g_autofree char *brief = g_markup_printf_escaped(is_function ? "%s<i>%s</i>" : "%s%s", lead,
                                                         prof_name_in_brief(name));
        pango_layout_set_markup(text, brief, -1);
    }
    pango_layout_get_pixel_size(text, &name_width, NULL);
    prof_draw_layout(snapshot, text, area->origin.x + TEXT_INSET, y, &color);

    ProfShortText total = prof_column_text(view_node->node, PROF_COLUMN_TOTAL);
    if (shows_change(self, view_node->node))
        total = change_label(self, view_node->node);
    else if (is_root && view_node->node->time > 0 && !prof_node_tree(view_node->node)->metric)
        g_snprintf(total.text, sizeof total.text,
                   view_node->kind == PROF_KIND_THREAD ? _("%s in zones") : _("%s in commands"),
                   prof_column_text(view_node->node, PROF_COLUMN_TOTAL).text);
    guint threads = is_root ? prof_node_details(view_node->node)->threads.count : 0;
    gboolean shows_mean = self->layout->has_one_scale && !prof_flame_get_zoom(self) &&
                          !prof_node_tree(view_node->node)->metric;
    g_autofree char *kind =
        threads > 1
            ? g_strdup_printf(shows_mean ? _("%u threads, drawn as their mean") : _("%u threads"),
                              threads)
            : g_strdup(_(prof_kind_title(view_node->kind)));
    g_autofree char *rest =
        view_node->kind == PROF_KIND_DEVICE
            ? prof_text_of_busy_share(prof_session_get_model(self->session), view_node->node)
            : prof_text_of_outside(view_node->node);
    g_autofree char *figure = rest && *rest
                                  ? g_markup_printf_escaped("%s · %s · %s", kind, total.text, rest)
                              : is_root ? g_markup_printf_escaped("%s · %s", kind, total.text)
                                        : g_strdup(total.text);
    color = prof_color_of_text(widget, 0.7F);
    pango_layout_set_markup(text, figure, -1);
    pango_layout_set_width(text, -1);
    pango_layout_get_pixel_size(text, &figure_width, NULL);
    if ((float)(name_width + figure_width + 2 * TEXT_INSET) <= room)
        prof_draw_layout(snapshot, text, area->origin.x + (float)name_width + 2.5F * TEXT_INSET, y,
                         &color);
}

static GdkRGBA color_of(ProfFlame *self, const ProfViewNode *view_node)
{
    const ProfSearch *search = prof_session_get_search(self->session);
    const ProfNode *node = view_node->node;
    if (prof_search_matches(search, view_node->search_key))
        return prof_color_of_match();
    GdkRGBA color = prof_color_of(view_node, PROF_SHADE_BEHIND_TEXT);
    if (prof_node_is_compared(node) && view_node != view_node->root) {
        ProfStatistic statistic = main_change_of(self, node);
        double change =
            prof_baseline_is_within_noise(node, statistic) ? 0 : prof_statistic(node, statistic);
        color = prof_color_of_change(!isnan(change)             ? change
                                     : shows_change(self, node) ? 1
                                                                : 0,
                                     PROF_SHADE_BEHIND_TEXT);
    }
    color.alpha *= search->key ? PROF_FADED : 1;
    return color;
}

static void draw_note(ProfFlame *self, GtkSnapshot *snapshot, PangoLayout *text, const char *note,
                      const graphene_rect_t *area)
{
    if (area->size.width < 3 * MIN_LABEL_WIDTH)
        return;
    GdkRGBA color = prof_color_of_text(GTK_WIDGET(self), 0.7F);
    pango_layout_set_attributes(text, NULL);
    pango_layout_set_text(text, note, -1);
    pango_layout_set_width(text, (int)(area->size.width - 2 * TEXT_INSET) * PANGO_SCALE);
    prof_draw_layout(snapshot, text, area->origin.x + TEXT_INSET,
                     area->origin.y + ROW_PADDING / 2.0F - 1, &color);
}

static void draw_merged(ProfFlame *self, GtkSnapshot *snapshot, PangoLayout *text,
                        const ProfFlameMergedBox *merged, const graphene_rect_t *area)
{
    guint count = merged->count;
    GdkRGBA color =
        merged->has_match ? prof_color_of_match() : prof_color_of_text(GTK_WIDGET(self), 0.12F);
    prof_draw_rounded(snapshot, area, RADIUS, &color);
    g_autofree char *label =
        g_strdup_printf(g_dngettext(NULL, "%s too narrow to show", "%s too narrow to show", count),
                        prof_format_count(count).text);
    draw_note(self, snapshot, text, label, area);
}

static void draw_rest(ProfFlame *self, GtkSnapshot *snapshot, PangoLayout *text,
                      const ProfFlameRest *rest, const graphene_rect_t *area)
{
    const ProfNode *root = rest->box.view_node->node;
    const ProfTree *tallies = prof_session_get_model(self->session)->tallies;
    const ProfNode *device = prof_tree_find(tallies, tallies->top, root->kind, root->name);
    ProfDeviceUsage usage = device ? prof_device_usage(device) : (ProfDeviceUsage){0};
    /* Commands that overlap leave more idle time than their boxes leave room. */
    double ns = rest->ns + (usage.has_commands ? fmax((double)root->time - usage.busy, 0) : 0);
    g_autofree char *label =
        g_strdup_printf(root->kind == PROF_KIND_DEVICE ? _("No command · %s")
                        : root->self > 0               ? _("Not running, outside zones · ≈%s")
                                                       : _("Outside zones · %s"),
                        prof_format_duration(ns).text);
    GdkRGBA color = prof_color_of_text(GTK_WIDGET(self), 0.16F);
    prof_draw_outline(snapshot, area, RADIUS, 1, &color);
    draw_note(self, snapshot, text, label, area);
}

static void prof_flame_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    ProfFlame *self = PROF_FLAME(widget);
    g_autoptr(PangoLayout) text = gtk_widget_create_pango_layout(widget, NULL);
    pango_layout_set_ellipsize(text, PANGO_ELLIPSIZE_END);
    pango_layout_set_auto_dir(text, FALSE);
    GdkRGBA highlight = prof_color_of_text(widget, 0.14F), ink = prof_color_of_text(widget, 1);
    graphene_rect_t in_view;
    if (!gtk_widget_compute_bounds(gtk_widget_get_parent(widget), widget, &in_view))
        return;

    for (guint i = 0; i < self->layout->rests->len; i++) {
        const ProfFlameRest *rest = &g_array_index(self->layout->rests, ProfFlameRest, i);
        graphene_rect_t area = area_of(self, &rest->box);
        if (graphene_rect_intersection(&area, &in_view, NULL))
            draw_rest(self, snapshot, text, rest, &area);
    }

    for (guint i = 0; i < self->layout->merged_boxes->len; i++) {
        const ProfFlameMergedBox *merged =
            &g_array_index(self->layout->merged_boxes, ProfFlameMergedBox, i);
        graphene_rect_t area = area_of(self, &merged->box);
        area.size.width = MAX(area.size.width, merged->has_match ? 2 : 0);
        if (graphene_rect_intersection(&area, &in_view, NULL))
            draw_merged(self, snapshot, text, merged, &area);
    }

    for (guint i = 0; i < self->layout->boxes->len; i++) {
        const ProfFlameBox *box = &g_array_index(self->layout->boxes, ProfFlameBox, i);
        graphene_rect_t area = area_of(self, box);
        if (!graphene_rect_intersection(&area, &in_view, NULL))
            continue;
        GdkRGBA color = color_of(self, box->view_node);
        prof_draw_box(snapshot, box->view_node, &area, RADIUS, &color);
        if (box->view_node == self->hovered)
            prof_draw_rounded(snapshot, &area, RADIUS, &highlight);
        graphene_rect_t room = area;
        room.size.width = box->above ? area.size.width : (float)gtk_widget_get_width(widget);
        if (room.size.width >= MIN_LABEL_WIDTH + 2 * TEXT_INSET)
            draw_label(self, snapshot, text, box, &room);
        if (prof_view_node_is_selected_by(box->view_node,
                                          prof_session_get_selection(self->session)))
            prof_draw_outline(snapshot, &area, RADIUS, 2, &ink);
    }
}

static void prof_flame_measure(GtkWidget *widget, GtkOrientation orientation,
                               int for_size G_GNUC_UNUSED, int *minimum, int *natural,
                               int *minimum_baseline G_GNUC_UNUSED,
                               int *natural_baseline G_GNUC_UNUSED)
{
    ProfFlame *self = PROF_FLAME(widget);
    self->row_height = prof_line_height(widget) + ROW_PADDING;
    *minimum = *natural = orientation == GTK_ORIENTATION_VERTICAL
                              ? (int)ceil(self->layout->height * self->row_height)
                              : 0;
}

static void update_hover(ProfFlame *self)
{
    const ProfViewNode *view_node =
        self->has_pointer ? view_node_at(self, self->pointer_x, self->pointer_y) : NULL;
    if (view_node != self->hovered)
        gtk_widget_queue_draw(GTK_WIDGET(self));
    self->hovered = view_node;
}

static void lay_out(ProfFlame *self)
{
    double height = self->layout->height;
    gboolean has_one_scale = g_settings_get_boolean(prof_settings(), "one-scale");
    const ProfViewModel *model = prof_session_get_model(self->session);
    /* Once a program has ended, nothing moves any more. */
    if (has_one_scale != self->layout->has_one_scale || (model && model->whole->has_ended))
        g_hash_table_remove_all(self->layout->band_heights);
    self->layout->has_one_scale = has_one_scale;
    self->layout->selection = prof_session_get_selection(self->session);
    prof_flame_layout_update(self->layout, prof_session_get_view_nodes(self->session),
                             prof_flame_get_zoom(self), prof_session_get_search(self->session));
    if (height != self->layout->height) {
        gtk_widget_queue_resize(GTK_WIDGET(self));
        g_signal_emit(self, height_changed_signal, 0);
    }
    gtk_widget_queue_draw(GTK_WIDGET(self));
    update_hover(self);
}

static void append_folded(GString *markup, const ProfFlameBox *box)
{
    g_autoptr(GString) chain = g_string_new(NULL);
    const ProfViewNode *wrapper = box->view_node->parent;
    for (guint i = 0; i < MIN(box->folded, MAX_FOLDED_NAMES); i++, wrapper = wrapper->parent) {
        g_autofree char *name = prof_text_of_name(wrapper);
        g_string_prepend(g_string_prepend(chain, i > 0 ? " › " : ""), name);
    }
    g_string_prepend(chain, box->folded > MAX_FOLDED_NAMES ? "… › " : "");
    g_autofree char *line = g_markup_printf_escaped(_("Called through %s"), chain->str);
    g_string_append_printf(markup, "\n%s", line);
}

static void update_tooltip(ProfFlame *self)
{
    const ProfViewNode *view_node = self->tooltip_node;
    if (!view_node || !view_node->node)
        return;
    g_autofree char *name = prof_text_of_name_in_full(view_node);
    g_autofree char *figures = prof_text_of_figures(view_node);
    g_autofree char *markup = g_markup_printf_escaped("<b>%s</b> · %s\n%s", name,
                                                      _(prof_kind_title(view_node->kind)), figures);
    g_autoptr(GString) text = g_string_new(markup);
    const ProfFlameBox *box = prof_flame_layout_box_of(self->layout, view_node);
    if (box && box->folded > 0)
        append_folded(text, box);
    gtk_label_set_label(self->tooltip, text->str);
}

static void on_updated(ProfFlame *self)
{
    if (!gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;
    const ProfViewNode *zoom = prof_flame_get_zoom(self);
    if (zoom && !zoom->node)
        prof_flame_zoom_to(self, NULL);
    else
        lay_out(self);
    if (gtk_widget_get_mapped(GTK_WIDGET(self->tooltip)))
        update_tooltip(self);
}

static void on_selection_changed(ProfFlame *self)
{
    const ProfViewNode *selection = prof_session_get_selection(self->session);
    g_autofree char *figures = selection ? prof_text_of_figures(selection) : NULL;
    g_autofree char *description =
        selection ? g_strjoin("\n", selection->name, figures, NULL) : NULL;
    prof_chart_describe(self, description);
    /* It may be folded away. */
    if (gtk_widget_get_mapped(GTK_WIDGET(self)) &&
        !prof_flame_layout_box_of(self->layout, selection))
        lay_out(self);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static gboolean prof_flame_query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard,
                                         GtkTooltip *tooltip)
{
    ProfFlame *self = PROF_FLAME(widget);
    const ProfViewNode *view_node =
        by_keyboard ? prof_session_get_selection(self->session) : view_node_at(self, x, y);
    if (!view_node)
        return FALSE;
    self->tooltip_node = view_node;
    update_tooltip(self);
    gtk_tooltip_set_custom(tooltip, GTK_WIDGET(self->tooltip));

    /* Anchoring the tooltip to the pointer's row keeps it beside the box, not under the whole
     * widget. */
    gtk_tooltip_set_tip_area(
        tooltip, &(GdkRectangle){x - 8, y - self->row_height / 2, 16, self->row_height});
    return TRUE;
}

static void on_motion(ProfFlame *self, double x, double y)
{
    self->has_pointer = TRUE;
    self->pointer_x = x;
    self->pointer_y = y;
    update_hover(self);
}

static void on_leave(ProfFlame *self)
{
    self->has_pointer = FALSE;
    update_hover(self);
}

static void toggle_zoom(ProfFlame *self, ProfViewNode *view_node)
{
    if (!view_node || view_node == prof_flame_get_zoom(self))
        prof_flame_zoom_back(self);
    else
        prof_flame_zoom_to(self, view_node);
}

static void on_pressed(ProfFlame *self, int presses, double x, double y)
{
    ProfViewNode *view_node = view_node_at(self, x, y);
    gtk_widget_grab_focus(GTK_WIDGET(self));
    if (presses == 2)
        toggle_zoom(self, view_node);
    else if (view_node)
        prof_session_select(self->session, view_node);
}

static gboolean on_key_pressed(ProfFlame *self, guint key, guint code G_GNUC_UNUSED,
                               GdkModifierType modifiers)
{
    int dx = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
    int dy = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);
    gboolean is_enter = key == GDK_KEY_Return || key == GDK_KEY_KP_Enter;
    if ((!dx && !dy && !is_enter) || (modifiers & gtk_accelerator_get_default_mod_mask()) ||
        self->layout->boxes->len == 0)
        return FALSE;

    const ProfFlameBox *box =
        prof_flame_layout_box_of(self->layout, prof_session_get_selection(self->session));
    if (box && is_enter) {
        toggle_zoom(self, box->view_node);
        return TRUE;
    }
    box = box ? prof_flame_layout_neighbour(self->layout, box, dx, dy)
              : &g_array_index(self->layout->boxes, ProfFlameBox, 0);
    if (box)
        prof_session_select(self->session, box->view_node);
    return TRUE;
}

ProfViewNode *prof_flame_get_zoom(ProfFlame *self)
{
    return self->zooms->len > 0 ? self->zooms->pdata[self->zooms->len - 1] : NULL;
}

void prof_flame_zoom_to(ProfFlame *self, ProfViewNode *view_node)
{
    while (self->zooms->len > 0 &&
           !(view_node && prof_view_node_is_inside(view_node, prof_flame_get_zoom(self))))
        g_ptr_array_remove_index(self->zooms, self->zooms->len - 1);
    if (view_node)
        g_ptr_array_add(self->zooms, view_node);
    lay_out(self);
    g_signal_emit(self, zoom_changed_signal, 0);
}

gboolean prof_flame_zoom_back(ProfFlame *self)
{
    guint count = self->zooms->len;
    if (count > 0)
        prof_flame_zoom_to(self, count > 1 ? self->zooms->pdata[count - 2] : NULL);
    return count > 0;
}

gboolean prof_flame_get_node_area(ProfFlame *self, const ProfViewNode *view_node,
                                  graphene_rect_t *area)
{
    const ProfFlameBox *box = prof_flame_layout_box_of(self->layout, view_node);
    if (box)
        *area = area_of(self, box);
    return box != NULL;
}

void prof_flame_set_session(ProfFlame *self, ProfSession *session)
{
    self->session = g_object_ref(session);
    g_signal_connect_object(session, "updated", G_CALLBACK(on_updated), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "search-changed", G_CALLBACK(on_updated), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_after(self, "map", G_CALLBACK(on_updated), NULL);
    prof_settings_watch("one-scale", G_CALLBACK(on_updated), self);
    g_signal_connect_object(session, "selection-changed", G_CALLBACK(on_selection_changed), self,
                            G_CONNECT_SWAPPED);
}

static void prof_flame_finalize(GObject *object)
{
    ProfFlame *self = PROF_FLAME(object);
    prof_flame_layout_free(self->layout);
    g_ptr_array_unref(self->zooms);
    g_clear_object(&self->tooltip);
    g_clear_object(&self->session);
    G_OBJECT_CLASS(prof_flame_parent_class)->finalize(object);
}

static void prof_flame_class_init(ProfFlameClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = prof_flame_finalize;
    widget_class->snapshot = prof_flame_snapshot;
    widget_class->measure = prof_flame_measure;
    widget_class->query_tooltip = prof_flame_query_tooltip;
    prof_chart_class_init(widget_class, "flame");
    height_changed_signal = g_signal_new("height-changed", PROF_TYPE_FLAME, G_SIGNAL_RUN_LAST, 0,
                                         NULL, NULL, NULL, G_TYPE_NONE, 0);
    zoom_changed_signal = g_signal_new("zoom-changed", PROF_TYPE_FLAME, G_SIGNAL_RUN_LAST, 0, NULL,
                                       NULL, NULL, G_TYPE_NONE, 0);
}

static void prof_flame_init(ProfFlame *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    self->layout = prof_flame_layout_new();
    self->zooms = g_ptr_array_new();
    self->row_height = 1;
    self->tooltip = g_object_ref_sink(
        g_object_new(GTK_TYPE_LABEL, "use-markup", TRUE, "wrap", TRUE, "wrap-mode",
                     PANGO_WRAP_WORD_CHAR, "max-width-chars", 70, "xalign", 0.0, "css-classes",
                     (const char *[]){"numeric", NULL}, NULL));
    prof_chart_init(widget, _("Flame Tree"));
    prof_chart_connect(widget, &(ProfChartInput){.motion = G_CALLBACK(on_motion),
                                                 .leave = G_CALLBACK(on_leave),
                                                 .pressed = G_CALLBACK(on_pressed),
                                                 .key_pressed = G_CALLBACK(on_key_pressed)});
}
