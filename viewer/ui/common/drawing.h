/* What the custom widgets share: colours, and a few ways to paint. */
#pragma once

#include "core/view/view-nodes.h"

#include <adwaita.h>

typedef enum {
    PROF_SHADE_BEHIND_TEXT,
    PROF_SHADE_STRONG, /* for marks on the window's background */
} ProfShade;

/* The colour comes from the session's palette, so a name has one colour in every view. */
GdkRGBA prof_color_of(const ProfViewNode *view_node, ProfShade shade);
GdkRGBA prof_color_of_tint(ProfTint tint, ProfShade shade);

/* Orange for a rise and blue for a fall, which colour-blind people can tell apart too. It is grey
 * for 0, and at its fullest for twice or half as much. */
GdkRGBA prof_color_of_change(double change, ProfShade shade);

/* Slate for a thread that is blocked, and orange for one that waits for a processor. A timer's
 * estimates are paler. */
GdkRGBA prof_color_of_wait(ProfThreadState state, ProfSampleSource source);

/* The background of a search's matches. Everything else is then drawn with the opacity
 * PROF_FADED. */
GdkRGBA prof_color_of_match(void);
#define PROF_FADED 0.3F

/* The widget's text colour. The high-contrast style raises the opacity. */
GdkRGBA prof_color_of_text(GtkWidget *widget, float opacity);

/* A colour from the theme, such as "view_bg_color". */
GdkRGBA prof_color_named(GtkWidget *widget, const char *name);

void prof_draw_rounded(GtkSnapshot *snapshot, const graphene_rect_t *area, float radius,
                       const GdkRGBA *color);
void prof_draw_outline(GtkSnapshot *snapshot, const graphene_rect_t *area, float radius,
                       float thickness, const GdkRGBA *color);

/* A view node's box: solid if its figures were measured, and hollow if they are estimates. */
void prof_draw_box(GtkSnapshot *snapshot, const ProfViewNode *view_node,
                   const graphene_rect_t *area, float radius, const GdkRGBA *color);

void prof_draw_hatching(GtkSnapshot *snapshot, const graphene_rect_t *area, const GdkRGBA *color);

void prof_draw_layout(GtkSnapshot *snapshot, PangoLayout *layout, float x, float y,
                      const GdkRGBA *color);

int prof_line_height(GtkWidget *widget);

/* What a chart needs while it paints one frame. */
typedef struct {
    GtkSnapshot *snapshot;
    PangoLayout *text;
    float line_height, width, height;
    GdkRGBA ink, dim, faint;
} ProfPainter;

ProfPainter prof_painter_start(GtkWidget *widget, GtkSnapshot *snapshot);
void prof_painter_clear(ProfPainter *painter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProfPainter, prof_painter_clear)

void prof_paint_fill(const ProfPainter *painter, const GdkRGBA *color, float x, float y,
                     float width, float height);

/* Sets the text that the next prof_paint_put() draws, and returns its width. */
float prof_paint_measure(const ProfPainter *painter, const char *text);
void prof_paint_put(const ProfPainter *painter, float x, float y, const GdkRGBA *color);
