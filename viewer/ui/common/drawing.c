#include "ui/common/drawing.h"

#include <math.h>

static float to_srgb(double linear)
{
    linear = CLAMP(linear, 0, 1);
    return (float)(linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055);
}

/* In Oklab all hues of one lightness look equally light, so text reads well on each. */
static GdkRGBA from_oklch(double lightness, double chroma, double hue)
{
    double a = chroma * cos(hue), b = chroma * sin(hue);
    double l = pow(lightness + 0.3963377774 * a + 0.2158037573 * b, 3);
    double m = pow(lightness - 0.1055613458 * a - 0.0638541728 * b, 3);
    double s = pow(lightness - 0.0894841775 * a - 1.2914855480 * b, 3);
    return (GdkRGBA){to_srgb(4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s),
                     to_srgb(-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s),
                     to_srgb(-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s), 1};
}

static gboolean is_dark(void)
{
    return adw_style_manager_get_dark(adw_style_manager_get_default());
}

static gboolean has_high_contrast(void)
{
    return adw_style_manager_get_high_contrast(adw_style_manager_get_default());
}

static double lightness_of(ProfShade shade)
{
    double boost = !has_high_contrast() ? 0 : is_dark() ? 0.05 : -0.05;
    if (shade == PROF_SHADE_STRONG)
        return (is_dark() ? 0.72 : 0.66) + 2 * boost;
    return (is_dark() ? 0.46 : 0.83) - boost / 2;
}

GdkRGBA prof_color_of_tint(ProfTint tint, ProfShade shade)
{
    gboolean strong = shade == PROF_SHADE_STRONG;
    double chroma = (strong ? 0.15 : 0.11) * (tint.is_vivid ? 1 : 0.45);
    return from_oklch(lightness_of(shade) + tint.lightness * (strong ? 0.11 : 0.07), chroma,
                      tint.hue);
}

GdkRGBA prof_color_of(const ProfViewNode *view_node, ProfShade shade)
{
    if (view_node == view_node->root)
        return from_oklch(shade == PROF_SHADE_STRONG ? 0.65 : is_dark() ? 0.36 : 0.92, 0, 0);
    gboolean is_variant = view_node->kind == PROF_KIND_VARIANT;
    GdkRGBA color =
        prof_color_of_tint(prof_palette_look_up(prof_view_node_get_palette(view_node),
                                                (is_variant ? view_node->parent : view_node)->name,
                                                is_variant ? view_node->name : NULL),
                           shade);
    if (prof_view_node_is_elsewhere(view_node))
        color.alpha = 0.45F;
    return color;
}

GdkRGBA prof_color_of_change(double change, ProfShade shade)
{
    const double orange = 55 * G_PI / 180, blue = 250 * G_PI / 180, noise = 0.03;
    double size = change > -0.5 ? MIN(fabs(log2(1 + change)), 1) : 1;
    size = fabs(change) < noise ? 0 : sqrt(size);
    double hue = change > 0 ? orange : blue;
    if (shade == PROF_SHADE_STRONG)
        return from_oklch(is_dark() ? 0.78 : 0.52, size > 0 ? 0.13 : 0, hue);
    return from_oklch(is_dark() ? 0.38 + 0.13 * size : 0.91 - 0.15 * size, 0.135 * size, hue);
}

GdkRGBA prof_color_of_wait(ProfThreadState state, ProfSampleSource source)
{
    GdkRGBA color = state == PROF_THREAD_BLOCKED
                        ? from_oklch(is_dark() ? 0.56 : 0.62, 0.045, 255 * G_PI / 180)
                        : from_oklch(is_dark() ? 0.78 : 0.74, 0.16, 58 * G_PI / 180);
    color.alpha = source == PROF_SAMPLED_BY_TIMER ? 0.6F : 1;
    return color;
}

GdkRGBA prof_color_of_match(void)
{
    return from_oklch(is_dark() ? 0.54 : 0.87, is_dark() ? 0.115 : 0.175, 92 * G_PI / 180);
}

GdkRGBA prof_color_of_text(GtkWidget *widget, float opacity)
{
    GdkRGBA color;
    gtk_style_context_get_color(gtk_widget_get_style_context(widget), &color);
    color.alpha = has_high_contrast() ? MIN(2 * opacity, 1) : color.alpha * opacity;
    return color;
}

GdkRGBA prof_color_named(GtkWidget *widget, const char *name)
{
    GdkRGBA color = {0};
    gtk_style_context_lookup_color(gtk_widget_get_style_context(widget), name, &color);
    return color;
}

void prof_draw_outline(GtkSnapshot *snapshot, const graphene_rect_t *area, float radius,
                       float thickness, const GdkRGBA *color)
{
    GskRoundedRect outline;
    gtk_snapshot_append_border(snapshot, gsk_rounded_rect_init_from_rect(&outline, area, radius),
                               (float[]){thickness, thickness, thickness, thickness},
                               (GdkRGBA[]){*color, *color, *color, *color});
}

void prof_draw_rounded(GtkSnapshot *snapshot, const graphene_rect_t *area, float radius,
                       const GdkRGBA *color)
{
    /* Clipping is slow, and rounded corners cannot be seen on a very narrow box. */
    if (area->size.width < 3 * radius) {
        gtk_snapshot_append_color(snapshot, color, area);
        return;
    }
    GskRoundedRect outline;
    gtk_snapshot_push_rounded_clip(snapshot,
                                   gsk_rounded_rect_init_from_rect(&outline, area, radius));
    gtk_snapshot_append_color(snapshot, color, area);
    gtk_snapshot_pop(snapshot);
}

void prof_draw_box(GtkSnapshot *snapshot, const ProfViewNode *view_node,
                   const graphene_rect_t *area, float radius, const GdkRGBA *color)
{
    GdkRGBA fill = *color;
    gboolean is_hollow = prof_kind_is_sampled(view_node->kind);
    fill.alpha *= is_hollow ? 0.35F : 1;
    prof_draw_rounded(snapshot, area, radius, &fill);
    if (is_hollow && area->size.width > 2)
        prof_draw_outline(snapshot, area, radius, 1, color);
}

void prof_draw_hatching(GtkSnapshot *snapshot, const graphene_rect_t *area, const GdkRGBA *color)
{
    const int size = 8;
    gtk_snapshot_push_repeat(snapshot, area, &GRAPHENE_RECT_INIT(0, 0, size, size));
    for (int i = 0; i < size; i++)
        gtk_snapshot_append_color(
            snapshot, color,
            &GRAPHENE_RECT_INIT((float)i, (float)(size - 2 - i + size * (i == size - 1)), 1, 2));
    gtk_snapshot_pop(snapshot);
}

void prof_draw_layout(GtkSnapshot *snapshot, PangoLayout *layout, float x, float y,
                      const GdkRGBA *color)
{
    gtk_snapshot_save(snapshot);
    gtk_snapshot_translate(snapshot, &GRAPHENE_POINT_INIT(roundf(x), roundf(y)));
    gtk_snapshot_append_layout(snapshot, layout, color);
    gtk_snapshot_restore(snapshot);
}

int prof_line_height(GtkWidget *widget)
{
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(widget, "0");
    int height;
    pango_layout_get_pixel_size(layout, NULL, &height);
    return height;
}

ProfPainter prof_painter_start(GtkWidget *widget, GtkSnapshot *snapshot)
{
    ProfPainter painter = {.snapshot = snapshot,
                           .text = gtk_widget_create_pango_layout(widget, NULL),
                           .line_height = (float)prof_line_height(widget),
                           .width = (float)gtk_widget_get_width(widget),
                           .height = (float)gtk_widget_get_height(widget),
                           .ink = prof_color_of_text(widget, 1),
                           .dim = prof_color_of_text(widget, 0.7F),
                           .faint = prof_color_of_text(widget, 0.1F)};
    pango_layout_set_ellipsize(painter.text, PANGO_ELLIPSIZE_END);
    pango_layout_set_single_paragraph_mode(painter.text, TRUE);
    pango_layout_set_auto_dir(painter.text, FALSE);
    return painter;
}

void prof_painter_clear(ProfPainter *painter)
{
    g_clear_object(&painter->text);
}

void prof_paint_fill(const ProfPainter *painter, const GdkRGBA *color, float x, float y,
                     float width, float height)
{
    gtk_snapshot_append_color(painter->snapshot, color, &GRAPHENE_RECT_INIT(x, y, width, height));
}

float prof_paint_measure(const ProfPainter *painter, const char *text)
{
    int width;
    pango_layout_set_width(painter->text, -1);
    pango_layout_set_text(painter->text, text, -1);
    pango_layout_get_pixel_size(painter->text, &width, NULL);
    return (float)width;
}

void prof_paint_put(const ProfPainter *painter, float x, float y, const GdkRGBA *color)
{
    prof_draw_layout(painter->snapshot, painter->text, x, y, color);
}
