/* What all chart widgets share: keyboard focus, an accessible name, input handling, and a menu that
 * exports them as pictures. */
#pragma once

#include <gtk/gtk.h>

/* Gives the class the actions "chart.copy" and "chart.save". */
void prof_chart_class_init(GtkWidgetClass *class, const char *css_name);
void prof_chart_init(GtkWidget *chart, const char *title);

/* Puts more items at the top of its context menu. */
void prof_chart_add_menu(GtkWidget *chart, GMenuModel *section);

/* Handlers (nullable) for GTK's signals of these names. Each gets the chart as its first
 * argument. */
typedef struct {
    GCallback motion, leave, pressed, released, key_pressed;
} ProfChartInput;

void prof_chart_connect(GtkWidget *chart, const ProfChartInput *input);

/* Returns (transfer none) (nullable) the chart that has the focus, or else the first one on screen
 * inside `widget`. */
GtkWidget *prof_chart_find(GtkWidget *widget);

/* Tells screen readers what is selected in the chart. `text` is (nullable). */
void prof_chart_describe(gpointer chart, const char *text);
