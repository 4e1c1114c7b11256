/* What all the charts have: focus, a name, and a menu that exports them as pictures. */
#pragma once

#include <gtk/gtk.h>

/* It gets the actions "chart.copy" and "chart.save". */
void prof_chart_class_init(GtkWidgetClass *class, const char *css_name);
void prof_chart_init(GtkWidget *chart, const char *title);

/* The handlers of GTK's signals of these names, with the chart first. Each may be NULL. */
typedef struct {
    GCallback motion, leave, pressed, released, key_pressed;
} ProfChartInput;

void prof_chart_connect(GtkWidget *chart, const ProfChartInput *input);

/* The chart that has the focus, or else the first on screen inside `widget`; or NULL. */
GtkWidget *prof_chart_find(GtkWidget *widget);

/* For screen readers: what is selected in it. */
void prof_chart_describe(gpointer chart, const char *text);
