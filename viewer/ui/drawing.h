/* What the custom widgets share: colours, and a few ways to paint. */
#pragma once

#include "core/items.h"

#include <adwaita.h>

typedef enum {
    PROF_SHADE_BEHIND_TEXT,
    PROF_SHADE_STRONG, /* for marks on the window's background */
} ProfShade;

/* It follows from the name alone, so a zone has one colour in every view and in every run. */
GdkRGBA prof_color_of(const ProfItem *item, ProfShade shade);

GdkRGBA prof_color_of_text(GtkWidget *widget, float opacity);

void prof_draw_rounded(GtkSnapshot *snapshot, const graphene_rect_t *area, float radius,
                       const GdkRGBA *color);
void prof_draw_layout(GtkSnapshot *snapshot, PangoLayout *layout, float x, float y,
                      const GdkRGBA *color);

int prof_line_height(GtkWidget *widget);
