#include "ui/drawing.h"

#include "segment/hash.h"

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

static double hue_of(const ProfItem *item)
{
    /* Steps of the golden angle keep any number of variants apart. The first has its kernel's. */
    const double golden_angle = 2.39996;
    if (item->kind == PROF_KIND_VARIANT)
        return hue_of(item->parent) + golden_angle * (item->by_name ? item->by_name : item)->place;

    /* These are side by side in most OpenCL programs, so they are not left to chance. */
    static const struct {
        const char *name;
        double degrees;
    } chosen[] = {{"clBuildProgram", 95},
                  {"clEnqueueReadBuffer", 190},
                  {"clEnqueueWriteBuffer", 50},
                  {"clFinish", 260},
                  {"clWaitForEvents", 305}};
    for (size_t i = 0; i < G_N_ELEMENTS(chosen); i++)
        if (g_str_equal(item->name, chosen[i].name))
            return chosen[i].degrees * G_PI / 180;
    return 2 * G_PI * prof_hash_pair(prof_hash_text(item->name), 0) / UINT32_MAX;
}

GdkRGBA prof_color_of(const ProfItem *item, ProfShade shade)
{
    gboolean dark = adw_style_manager_get_dark(adw_style_manager_get_default());
    gboolean strong = shade == PROF_SHADE_STRONG;
    if (item == item->root)
        return from_oklch(strong ? 0.65 : dark ? 0.36 : 0.92, 0, 0);

    double hue = hue_of(item);
    GdkRGBA color = strong ? from_oklch(dark ? 0.72 : 0.68, 0.125, hue)
                           : from_oklch(dark ? 0.48 : 0.84, 0.088, hue);
    /* On a device, the host's zones only lead to the commands. */
    if (item->kind == PROF_KIND_PATH)
        color.alpha = 0.45F;
    return color;
}

GdkRGBA prof_color_of_text(GtkWidget *widget, float opacity)
{
    GdkRGBA color;
    gtk_style_context_get_color(gtk_widget_get_style_context(widget), &color);
    color.alpha *= opacity;
    return color;
}

void prof_draw_rounded(GtkSnapshot *snapshot, const graphene_rect_t *area, float radius,
                       const GdkRGBA *color)
{
    /* Clips are dear, and on a sliver they cannot be seen. */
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
