#include "ui/session/range-button.h"

#include "core/view/columns.h"
#include "segment/ticks.h"
#include "ui/common/settings.h"

#include <glib/gi18n.h>

struct _ProfRangeButton {
    AdwBin parent_instance;
    GtkLabel *label;
    GtkSpinButton *seconds;
};

G_DEFINE_FINAL_TYPE(ProfRangeButton, prof_range_button, ADW_TYPE_BIN)

static void show_range(ProfRangeButton *self, ProfSession *session)
{
    const ProfViewOptions *options = prof_session_get_options(session);
    g_autofree char *last = g_strdup_printf(
        _("Last %s"), prof_format_elapsed(options->seconds * PROF_NS_PER_SECOND).text);
    const char *const titles[] = {[PROF_RANGE_WHOLE] = _("Whole Run"),
                                  [PROF_RANGE_LAST] = last,
                                  [PROF_RANGE_SINCE_MARK] = _("Since the Mark"),
                                  [PROF_RANGE_DRAGGED] = _("Dragged Range")};
    gtk_label_set_label(self->label, titles[options->range]);
}

void prof_range_button_set_session(ProfRangeButton *self, ProfSession *session)
{
    g_signal_connect_object(session, "updated", G_CALLBACK(show_range), self, G_CONNECT_SWAPPED);
}

static void prof_range_button_class_init(ProfRangeButtonClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/libprof/ProfViewer/session/range-button.ui");
    gtk_widget_class_bind_template_child(widget_class, ProfRangeButton, label);
    gtk_widget_class_bind_template_child(widget_class, ProfRangeButton, seconds);
}

static void prof_range_button_init(ProfRangeButton *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    g_settings_bind(prof_settings(), "last-seconds", self->seconds, "value",
                    G_SETTINGS_BIND_DEFAULT);
}
