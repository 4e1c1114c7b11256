#include "ui/details/trend-chart.h"

#include "base/hash.h"
#include "core/range/trend.h"
#include "core/view/columns.h"
#include "ui/common/chart.h"
#include "ui/common/drawing.h"

#include <glib/gi18n.h>
#include <math.h>

#define GAP 5
#define NO_POINT G_MAXUINT

typedef struct {
    ProfViewModel *model;
    const ProfNode *node;
    const ProfViewNode *view_node;
} Request;

struct _ProfTrend {
    GtkWidget parent_instance;
    uint64_t request_hash; /* of the last request, so that it is not measured twice */
    Request *pending;      /* (nullable) waits for the measurement in progress */
    gboolean is_measuring;

    GArray *points; /* (nullable) (element-type ProfTrendPoint) */
    const ProfViewNode *view_node;
    ProfScale scale;
    guint current; /* the point under the pointer, or reached by the keys */
    float left, right, top, bottom;
    double least, most;
};

G_DEFINE_FINAL_TYPE(ProfTrend, prof_trend, GTK_TYPE_WIDGET)

static guint count_points(ProfTrend *self)
{
    return self->points ? self->points->len : 0;
}

static const ProfTrendPoint *nth_point(ProfTrend *self, guint number)
{
    return &g_array_index(self->points, ProfTrendPoint, number);
}

static ProfInterval extent_of(ProfTrend *self)
{
    return (ProfInterval){nth_point(self, 0)->interval.from,
                          nth_point(self, count_points(self) - 1)->interval.to};
}

static double x_of(ProfTrend *self, ProfTimestamp timestamp)
{
    ProfInterval all = extent_of(self);
    return self->left + (self->right - self->left) * (double)(timestamp - all.from) /
                            (double)MAX(all.to - all.from, 1);
}

static double y_of(ProfTrend *self, double amount)
{
    double part =
        self->most > self->least ? (amount - self->least) / (self->most - self->least) : 0;
    return round(self->bottom - (self->bottom - self->top) * part);
}

static char *describe_point(ProfTrend *self, const ProfTrendPoint *point)
{
    ProfShortText at = prof_format_timestamp(point->interval.to, 1),
                  mean = prof_format_amount(point->mean, self->scale);
    if (isnan(point->p99))
        return g_strdup_printf(_("%s · mean %s"), at.text, mean.text);
    return g_strdup_printf(_("%s · mean %s · p99 %s"), at.text, mean.text,
                           prof_format_amount(point->p99, self->scale).text);
}

/* A step for each interval, since that is what was measured. */
static void draw_line(ProfTrend *self, const ProfPainter *painter, const GdkRGBA *color,
                      gboolean is_p99)
{
    float thickness = is_p99 ? 1 : 2, last_y = 0;
    for (guint i = 0; i < count_points(self); i++) {
        const ProfTrendPoint *point = nth_point(self, i);
        float from = (float)round(x_of(self, point->interval.from)),
              to = (float)round(x_of(self, point->interval.to));
        float y = (float)y_of(self, is_p99 ? point->p99 : point->mean) - thickness + 1;
        if (i > 0 && point[-1].interval.to == point->interval.from)
            prof_paint_fill(painter, color, from, MIN(y, last_y), 1, fabsf(y - last_y) + thickness);
        prof_paint_fill(painter, color, from, y, MAX(to - from, 1), thickness);
        last_y = y;
    }
}

static float draw_legend_entry(const ProfPainter *painter, float right, const char *title,
                               const GdkRGBA *color, float thickness)
{
    float x = right - prof_paint_measure(painter, title);
    prof_paint_put(painter, x, 0, &painter->dim);
    prof_paint_fill(painter, color, x - 3 * GAP, roundf(painter->line_height / 2), 2 * GAP,
                    thickness);
    return x - 5 * GAP;
}

static void draw_axes(ProfTrend *self, const ProfPainter *painter)
{
    self->least = self->most = 0;
    for (guint i = 0; i < count_points(self); i++) {
        self->least = fmin(self->least, nth_point(self, i)->mean);
        self->most = fmax(self->most, fmax(nth_point(self, i)->mean, nth_point(self, i)->p99));
    }
    self->top = roundf(1.8F * painter->line_height);
    self->bottom = painter->height - painter->line_height - GAP;
    self->left = prof_paint_measure(painter, "00.0 ms") + GAP;
    self->right = painter->width;
    for (int i = 0; i <= 2; i++) {
        double amount = self->least + (self->most - self->least) * i / 2;
        float y = (float)y_of(self, amount);
        float width = prof_paint_measure(
            painter, amount == 0 ? "0" : prof_format_amount(amount, self->scale).text);
        prof_paint_put(painter, MAX(self->left - GAP - width, 0), y - painter->line_height / 2,
                       &painter->dim);
        prof_paint_fill(painter, &painter->faint, self->left, y, self->right - self->left, 1);
    }
    ProfInterval all = extent_of(self);
    int decimals = all.to - all.from < 10000000000;
    prof_paint_measure(painter, prof_format_timestamp(all.from, decimals).text);
    prof_paint_put(painter, self->left, self->bottom + GAP, &painter->dim);
    float width = prof_paint_measure(painter, prof_format_timestamp(all.to, decimals).text);
    prof_paint_put(painter, self->right - width, self->bottom + GAP, &painter->dim);
}

static void prof_trend_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    ProfTrend *self = PROF_TREND(widget);
    if (count_points(self) == 0)
        return;
    g_auto(ProfPainter) painter = prof_painter_start(widget, snapshot);
    GdkRGBA color = prof_color_of(self->view_node, PROF_SHADE_STRONG);
    gboolean has_p99 = self->view_node->kind != PROF_KIND_COUNTER;
    draw_axes(self, &painter);
    if (has_p99)
        draw_line(self, &painter, &painter.dim, TRUE);
    draw_line(self, &painter, &color, FALSE);

    if (self->current < count_points(self)) {
        const ProfTrendPoint *point = nth_point(self, self->current);
        float from = (float)x_of(self, point->interval.from),
              to = (float)x_of(self, point->interval.to);
        prof_paint_fill(&painter, &painter.faint, from, self->top, MAX(to - from, 2),
                        self->bottom - self->top);
        g_autofree char *text = describe_point(self, point);
        prof_paint_measure(&painter, text);
        prof_paint_put(&painter, 0, 0, &painter.ink);
        return;
    }
    prof_paint_measure(&painter, _("Over the run"));
    prof_paint_put(&painter, 0, 0, &painter.dim);
    float right = has_p99
                      ? draw_legend_entry(&painter, painter.width,
                                          _(prof_statistic_title(PROF_STAT_P99)), &painter.dim, 1)
                      : painter.width;
    draw_legend_entry(&painter, right, _(prof_statistic_title(PROF_STAT_MEAN)), &color, 2);
}

static void make_current(ProfTrend *self, guint number)
{
    if (number == self->current)
        return;
    self->current = number;
    g_autofree char *text =
        number < count_points(self) ? describe_point(self, nth_point(self, number)) : NULL;
    prof_chart_describe(self, text);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void on_motion(ProfTrend *self, double x)
{
    guint number = 0;
    while (number + 1 < count_points(self) && x_of(self, nth_point(self, number)->interval.to) < x)
        number++;
    make_current(self, number);
}

static void on_leave(ProfTrend *self)
{
    make_current(self, NO_POINT);
}

static gboolean on_key_pressed(ProfTrend *self, guint key, guint code G_GNUC_UNUSED,
                               GdkModifierType modifiers)
{
    int step = (key == GDK_KEY_Right) - (key == GDK_KEY_Left), last = (int)count_points(self) - 1;
    if (!step || last < 0 || (modifiers & gtk_accelerator_get_default_mod_mask()))
        return FALSE;
    make_current(
        self,
        (guint)(self->current == NO_POINT ? last : CLAMP((int)self->current + step, 0, last)));
    return TRUE;
}

static void request_free(gpointer data)
{
    prof_view_model_unref_in_background(((Request *)data)->model);
    g_free(data);
}

static void measure(GTask *task, gpointer source G_GNUC_UNUSED, gpointer data,
                    GCancellable *cancellable G_GNUC_UNUSED)
{
    const Request *request = data;
    g_task_return_pointer(task, prof_trend_measure(request->model->whole, request->node),
                          (GDestroyNotify)g_array_unref);
}

static void start_measuring(ProfTrend *self);

static void on_measured(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer data)
{
    g_autoptr(ProfTrend) self = data;
    const Request *request = g_task_get_task_data(G_TASK(result));
    self->is_measuring = FALSE;
    if (request->view_node == self->view_node) {
        g_clear_pointer(&self->points, g_array_unref);
        self->points = g_task_propagate_pointer(G_TASK(result), NULL);
        self->scale = request->node->kind == PROF_KIND_COUNTER
                          ? PROF_SCALE_PLAIN
                          : prof_scale_of(prof_node_tree(request->node)->unit);
        gtk_widget_queue_draw(GTK_WIDGET(self));
    }
    start_measuring(self);
}

static void start_measuring(ProfTrend *self)
{
    if (self->is_measuring || !self->pending)
        return;
    self->is_measuring = TRUE;
    /* `self` is not the task's source object, whose last reference the worker thread might drop. */
    g_autoptr(GTask) task = g_task_new(NULL, NULL, on_measured, g_object_ref(self));
    g_task_set_task_data(task, g_steal_pointer(&self->pending), request_free);
    g_task_run_in_thread(task, measure);
}

void prof_trend_show(ProfTrend *self, ProfViewModel *model, const ProfViewNode *view_node)
{
    const GPtrArray *list = model->whole->checkpoints;
    uint64_t request_hash = prof_hash_word(
        prof_hash_text(
            prof_node_tree(view_node->node)->metric ? prof_node_tree(view_node->node)->metric : ""),
        list ? (uint64_t)((ProfCheckpoint *)list->pdata[list->len - 1])->at : 0);
    if (view_node == self->view_node && request_hash == self->request_hash)
        return;
    if (view_node != self->view_node) {
        g_clear_pointer(&self->points, g_array_unref);
        gtk_widget_queue_draw(GTK_WIDGET(self));
    }
    self->view_node = view_node;
    self->request_hash = request_hash;
    g_clear_pointer(&self->pending, request_free);
    self->pending = g_memdup2(&(Request){prof_view_model_ref(model), view_node->node, view_node},
                              sizeof(Request));
    start_measuring(self);
}

static void prof_trend_finalize(GObject *object)
{
    g_clear_pointer(&PROF_TREND(object)->points, g_array_unref);
    G_OBJECT_CLASS(prof_trend_parent_class)->finalize(object);
}

static void prof_trend_class_init(ProfTrendClass *class)
{
    G_OBJECT_CLASS(class)->finalize = prof_trend_finalize;
    GTK_WIDGET_CLASS(class)->snapshot = prof_trend_snapshot;
    prof_chart_class_init(GTK_WIDGET_CLASS(class), "trend");
}

static void prof_trend_init(ProfTrend *self)
{
    self->current = NO_POINT;
    prof_chart_init(GTK_WIDGET(self), _("Mean and p99 Over the Run"));
    prof_chart_connect(GTK_WIDGET(self),
                       &(ProfChartInput){.motion = G_CALLBACK(on_motion),
                                         .leave = G_CALLBACK(on_leave),
                                         .key_pressed = G_CALLBACK(on_key_pressed)});
}
