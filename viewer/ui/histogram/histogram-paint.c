#include "ui/histogram/histogram-paint.h"

#include "core/view/columns.h"
#include "core/view/display-text.h"
#include "core/view/later-calls.h"

#include <glib/gi18n.h>
#include <math.h>

#define PIXELS_PER_BAR 5
#define PIXELS_PER_TICK 32
#define OUTLIER_BAR_WIDTH 10
#define OUTLIER_ROOM 26 /* the bar, and the break in the axis beside it */
#define LABEL_GAP 5
#define MIN_BAR_HEIGHT 2 /* so that one call among millions can be seen */

typedef struct {
    const ProfHistogramPlot *plot;
    const ProfPainter *painter;
    const ProfViewNode *view_node;
    GdkRGBA bars;
} Drawing;

static ProfShortText format_amount(const ProfHistogramPlot *plot, uint64_t amount)
{
    return prof_format_amount((double)amount, plot->layout.scale);
}

static float x_of(const ProfHistogramPlot *plot, double ns)
{
    double part = prof_histogram_x(&plot->layout, ns);
    return roundf(plot->left + (plot->right - plot->left) * (float)CLAMP(part, 0, 1));
}

static float y_of(const ProfHistogramPlot *plot, double count)
{
    return roundf(plot->bottom -
                  (plot->bottom - plot->top) * (float)prof_histogram_y(&plot->layout, count));
}

void prof_histogram_plot_span(const ProfHistogramPlot *plot, const ProfBucket *bar, float *from,
                              float *to)
{
    if (bar == &plot->layout.below || bar == &plot->layout.above) {
        *from = bar == &plot->layout.below ? plot->left - OUTLIER_ROOM
                                           : plot->right + OUTLIER_ROOM - OUTLIER_BAR_WIDTH;
        *to = *from + OUTLIER_BAR_WIDTH;
    } else {
        *from = x_of(plot, (double)bar->low);
        *to = MAX(x_of(plot, (double)bar->high + 1), *from + 1);
    }
}

static void draw_count_axis(const Drawing *drawing, float start)
{
    const ProfHistogramPlot *plot = drawing->plot;
    for (guint i = 0; i < plot->layout.count_tick_count; i++) {
        const ProfTick *tick = &plot->layout.count_ticks[i];
        float y = y_of(plot, tick->value);
        if (tick->value > 0)
            prof_paint_fill(drawing->painter, &drawing->painter->faint, start, y,
                            drawing->painter->width - start, 1);
        prof_paint_put(drawing->painter,
                       start - LABEL_GAP - prof_paint_measure(drawing->painter, tick->label.text),
                       y - drawing->painter->line_height / 2, &drawing->painter->dim);
    }
    prof_paint_measure(drawing->painter, _(prof_count_title(drawing->view_node->node)));
    prof_paint_put(drawing->painter, 0, 0, &drawing->painter->dim);
}

static void draw_duration_axis(const Drawing *drawing)
{
    const ProfHistogramPlot *plot = drawing->plot;
    const ProfHistogramLayout *layout = &plot->layout;
    prof_paint_fill(drawing->painter, &drawing->painter->dim, plot->left, plot->bottom,
                    plot->right - plot->left, 1);
    float free_from = 0, y = plot->bottom + LABEL_GAP;
    for (guint i = 0; i < layout->duration_tick_count; i++) {
        float x = x_of(plot, layout->duration_ticks[i].value);
        float width = prof_paint_measure(drawing->painter, layout->duration_ticks[i].label.text);
        float start = MIN(x - width / 2, drawing->painter->width - width);
        prof_paint_fill(drawing->painter, &drawing->painter->dim, MIN(x, plot->right - 1),
                        plot->bottom + 1, 1, 3);
        if (start >= free_from) {
            prof_paint_put(drawing->painter, start, y, &drawing->painter->dim);
            free_from = start + width + LABEL_GAP;
        }
    }

    g_autofree char *quantity = prof_text_of_axis(drawing->view_node->node, layout->unit);
    /* Translators: the title of a logarithmic axis. */
    g_autofree char *title = g_strdup_printf(layout->logarithmic ? _("%s, log") : "%s", quantity);
    float title_width = prof_paint_measure(drawing->painter, title),
          title_x = (plot->left + plot->right - title_width) / 2;
    y += drawing->painter->line_height + 1;
    if (layout->above.count > 0) {
        g_autofree char *note = g_strdup_printf(
            g_dngettext(NULL, "%s outlier, at %s", "%s outliers, up to %s", layout->above.count),
            prof_format_count(layout->above.count).text,
            format_amount(plot, layout->above.high).text);
        float note_x = drawing->painter->width - prof_paint_measure(drawing->painter, note);
        prof_paint_put(drawing->painter, note_x, y, &drawing->painter->dim);
        title_x = MIN(title_x, note_x - title_width - 3 * LABEL_GAP);
        prof_paint_measure(drawing->painter, title);
    }
    prof_paint_put(drawing->painter, MAX(title_x, 0), y, &drawing->painter->dim);
}

static void draw_bar(const Drawing *drawing, const ProfBucket *bar)
{
    float from, to;
    prof_histogram_plot_span(drawing->plot, bar, &from, &to);
    float bottom = drawing->plot->bottom, width = to - from - (to - from >= 4 ? 1.0F : 0);
    float height = MAX(bottom - y_of(drawing->plot, (double)bar->count), MIN_BAR_HEIGHT);
    prof_paint_fill(drawing->painter, &drawing->bars, from, bottom - height, width, height);

    /* Each variant colours its share of the bar, which shows the variant behind each peak. */
    const ProfViewNode *view_node = drawing->view_node;
    uint64_t below = 0;
    for (guint i = 0;
         prof_view_node_has_several_variants(view_node) && i < view_node->children->len; i++) {
        const ProfViewNode *variant = view_node->children->pdata[i];
        uint64_t count = variant->node ? prof_histogram_count_in(variant->node->figures, bar) : 0;
        const ProfFigures *part = count > 0 ? variant->node->figures : NULL;
        count -= part && drawing->plot->is_without_first && prof_later_calls_differ(part) &&
                 part->first >= bar->low && part->first <= bar->high;
        float base = roundf(height * (float)below / (float)bar->count);
        below += count;
        float top = roundf(height * (float)below / (float)bar->count);
        if (top > base) {
            GdkRGBA color = prof_color_of(variant, PROF_SHADE_STRONG);
            prof_paint_fill(drawing->painter, &color, from, bottom - top, width, top - base);
        }
    }
}

/* Draws the axis under an outlier bar, and the dots that set it apart, from x = `dots`. */
static void draw_axis_break(const Drawing *drawing, const ProfBucket *bar, float dots)
{
    float from, to, bottom = drawing->plot->bottom;
    prof_histogram_plot_span(drawing->plot, bar, &from, &to);
    prof_paint_fill(drawing->painter, &drawing->painter->dim, from, bottom, to - from - 1, 1);
    for (int i = 0; i < 3; i++)
        prof_paint_fill(drawing->painter, &drawing->painter->dim, dots + 3 + 4 * (float)i, bottom,
                        2, 1);
}

static float draw_mark(const Drawing *drawing, uint64_t ns)
{
    const ProfHistogramPlot *plot = drawing->plot;
    float x = x_of(plot, (double)ns + 0.5);
    if (plot->layout.above.count > 0 && ns >= plot->layout.above.low)
        x = plot->right + OUTLIER_ROOM - OUTLIER_BAR_WIDTH / 2.0F - 1;
    x = MIN(x, drawing->painter->width - 1);
    for (int y = (int)drawing->painter->line_height + 1; (float)y < plot->bottom; y += 5)
        prof_paint_fill(drawing->painter, &drawing->painter->ink, x, (float)y, 1,
                        MIN(3, plot->bottom - (float)y));
    return x;
}

static void draw_marks(const Drawing *drawing, const ProfFigures *figures)
{
    uint64_t p50 = prof_figures_percentile(figures, 50), p99 = prof_figures_percentile(figures, 99);
    g_autofree char *p50_text =
        g_strdup_printf(_("p50: %s"), format_amount(drawing->plot, p50).text);
    g_autofree char *p99_text =
        g_strdup_printf(_("p99: %s"), format_amount(drawing->plot, p99).text);
    float first =
        prof_paint_measure(drawing->painter, _(prof_count_title(drawing->view_node->node))) +
        2 * LABEL_GAP;
    float p50_width = prof_paint_measure(drawing->painter, p50_text) + 2 * LABEL_GAP,
          p99_width = prof_paint_measure(drawing->painter, p99_text);
    float p50_x = draw_mark(drawing, p50), p99_x = draw_mark(drawing, p99);

    /* Each label is centred on its mark, unless the other label or an edge pushes it aside. */
    float p50_start = p50_x - p50_width / 2 + LABEL_GAP, p99_start = p99_x - p99_width / 2;
    p99_start += MAX(p50_start + p50_width - p99_start, 0) / 2;
    p99_start = MIN(MAX(p99_start, first + p50_width), drawing->painter->width - p99_width);
    prof_paint_put(drawing->painter, p99_start, 0, &drawing->painter->ink);
    prof_paint_measure(drawing->painter, p50_text);
    prof_paint_put(drawing->painter, MIN(MAX(p50_start, first), p99_start - p50_width), 0,
                   &drawing->painter->ink);
}

static void draw_baseline(const Drawing *drawing)
{
    const ProfHistogramPlot *plot = drawing->plot;
    const ProfHistogramLayout *layout = &plot->layout;
    const ProfPainter *painter = drawing->painter;
    float last_x = 0, last_y = plot->bottom;
    for (guint i = 0; i <= prof_histogram_count_bars(layout); i++) {
        float from = INFINITY, to = from, y = plot->bottom;
        double count = i < prof_histogram_count_bars(layout) ? layout->baseline[i] : 0;
        if (count > 0) {
            prof_histogram_plot_span(plot, prof_histogram_bar(layout, i), &from, &to);
            y = MIN(y_of(plot, count), plot->bottom - MIN_BAR_HEIGHT);
        }
        if (from > last_x + 1) {
            prof_paint_fill(painter, &painter->ink, last_x - 1, last_y, 1, plot->bottom - last_y);
            last_y = plot->bottom;
        }
        if (count > 0) {
            prof_paint_fill(painter, &painter->faint, from, y, to - from, plot->bottom - y);
            prof_paint_fill(painter, &painter->ink, from - 1, MIN(y, last_y), 1,
                            fabsf(y - last_y) + 1);
            prof_paint_fill(painter, &painter->ink, from, y, to - from, 1);
            last_x = to;
            last_y = y;
        }
    }
}

void prof_histogram_paint(ProfHistogramPlot *plot, const ProfPainter *painter,
                          const ProfViewNode *view_node, gboolean logarithmic)
{
    const ProfNode *node = view_node->node, *old = prof_node_baseline(node);
    const ProfFigures *figures = node->figures,
                      *baseline = old && old->figures->buckets ? old->figures : NULL;
    ProfFigures later = {0}, old_later = {0};
    if (plot->is_without_first) {
        later = prof_later_calls_of(node);
        old_later = baseline ? prof_later_calls_of(old) : old_later;
        figures = later.buckets ? &later : figures;
        baseline = old_later.buckets ? &old_later : baseline;
    }
    float start = prof_paint_measure(painter, "000M") + LABEL_GAP;
    guint room = (guint)MAX(painter->width - start - OUTLIER_ROOM, 0);
    ProfHistogramLayout *layout = &plot->layout;
    prof_histogram_lay_out(layout, figures, baseline, prof_scale_of(prof_node_tree(node)->unit),
                           logarithmic, room / PIXELS_PER_BAR, room / PIXELS_PER_TICK);
    gboolean has_below = layout->below.count > 0 || layout->baseline[0] > 0;
    gboolean has_above = layout->above.count > 0 || layout->baseline[layout->bar_count + 1] > 0;
    plot->left = start + (has_below ? (float)OUTLIER_ROOM : 0);
    plot->right = painter->width - (has_above ? (float)OUTLIER_ROOM : 0);
    plot->top = roundf(1.8F * painter->line_height);
    plot->bottom = painter->height - 2 * painter->line_height - LABEL_GAP - 1;

    Drawing drawing = {plot, painter, view_node, prof_color_of(view_node, PROF_SHADE_STRONG)};
    draw_count_axis(&drawing, start);
    draw_duration_axis(&drawing);
    for (guint i = 0; i < prof_histogram_count_bars(layout); i++)
        if (prof_histogram_bar(layout, i)->count > 0)
            draw_bar(&drawing, prof_histogram_bar(layout, i));
    if (has_below)
        draw_axis_break(&drawing, &layout->below, start + OUTLIER_BAR_WIDTH - 1);
    if (has_above)
        draw_axis_break(&drawing, &layout->above, plot->right);
    if (baseline)
        draw_baseline(&drawing);
    draw_marks(&drawing, figures);
    prof_figures_clear(&later);
    prof_figures_clear(&old_later);
}
