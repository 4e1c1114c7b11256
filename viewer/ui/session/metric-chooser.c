#include "ui/session/metric-chooser.h"

#include "core/view/display-text.h"

#include <glib/gi18n.h>

#define MAX_TITLE_CHARS 32

struct _ProfMetricChooser {
    AdwBin parent_instance;
    GtkDropDown *menu;
    GtkStringList *titles;
    GPtrArray *metrics; /* the name for each title, NULL for time; never shrinks */
    ProfSession *session;
};

G_DEFINE_FINAL_TYPE(ProfMetricChooser, prof_metric_chooser, ADW_TYPE_BIN)

static gboolean is_same(gconstpointer a, gconstpointer b)
{
    return g_strcmp0(a, b) == 0;
}

static void add_metric(ProfMetricChooser *self, const ProfMetric *metric)
{
    const char *name = metric ? metric->name : NULL;
    if (g_ptr_array_find_with_equal_func(self->metrics, name, is_same, NULL))
        return;
    g_autofree char *title = prof_text_of_metric(metric);
    g_autofree char *start =
        g_utf8_substring(title, 0, MIN(g_utf8_strlen(title, -1), MAX_TITLE_CHARS));
    g_ptr_array_add(self->metrics, g_strdup(name));
    gtk_string_list_take(self->titles,
                         g_strconcat(start, g_str_equal(start, title) ? "" : "…", NULL));
}

static void on_updated(ProfMetricChooser *self)
{
    const ProfViewModel *model = prof_session_get_model(self->session);
    for (size_t i = 0; model && i < model->metrics.count; i++)
        add_metric(self, model->metrics.first_of_each[i]);
    gtk_widget_set_visible(GTK_WIDGET(self), self->metrics->len > 1);
    guint position;
    if (g_ptr_array_find_with_equal_func(
            self->metrics, prof_session_get_options(self->session)->metric, is_same, &position))
        gtk_drop_down_set_selected(self->menu, position);
}

static void on_chosen(ProfMetricChooser *self)
{
    guint position = gtk_drop_down_get_selected(self->menu);
    ProfViewOptions options = *prof_session_get_options(self->session);
    if (position < self->metrics->len && !is_same(options.metric, self->metrics->pdata[position])) {
        options.metric = self->metrics->pdata[position];
        prof_session_set_options(self->session, &options);
    }
}

void prof_metric_chooser_set_session(ProfMetricChooser *self, ProfSession *session)
{
    self->session = g_object_ref(session);
    g_signal_connect_object(session, "updated", G_CALLBACK(on_updated), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(self->menu, "notify::selected", G_CALLBACK(on_chosen), self,
                            G_CONNECT_SWAPPED);
}

static void prof_metric_chooser_finalize(GObject *object)
{
    ProfMetricChooser *self = PROF_METRIC_CHOOSER(object);
    g_ptr_array_unref(self->metrics);
    g_clear_object(&self->session);
    G_OBJECT_CLASS(prof_metric_chooser_parent_class)->finalize(object);
}

static void prof_metric_chooser_class_init(ProfMetricChooserClass *class)
{
    G_OBJECT_CLASS(class)->finalize = prof_metric_chooser_finalize;
}

/* The button's title is ellipsized, so that it can shrink in a narrow window. */
static void setup_title(GtkListItemFactory *factory G_GNUC_UNUSED, GtkListItem *item)
{
    gtk_list_item_set_child(item,
                            g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, NULL));
}

static void bind_title(GtkListItemFactory *factory G_GNUC_UNUSED, GtkListItem *item)
{
    gtk_label_set_text(GTK_LABEL(gtk_list_item_get_child(item)),
                       gtk_string_object_get_string(gtk_list_item_get_item(item)));
}

static void prof_metric_chooser_init(ProfMetricChooser *self)
{
    self->metrics = g_ptr_array_new_with_free_func(g_free);
    self->titles = gtk_string_list_new(NULL);
    add_metric(self, NULL);
    self->menu = GTK_DROP_DOWN(gtk_drop_down_new(G_LIST_MODEL(self->titles), NULL));
    g_autoptr(GtkListItemFactory) factory = gtk_signal_list_item_factory_new();
    g_signal_connect(factory, "setup", G_CALLBACK(setup_title), NULL);
    g_signal_connect(factory, "bind", G_CALLBACK(bind_title), NULL);
    gtk_drop_down_set_list_factory(self->menu, gtk_drop_down_get_factory(self->menu));
    gtk_drop_down_set_factory(self->menu, factory);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->menu), _("What the Views Measure"));
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->menu), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("Metric"), -1);
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->menu));
    gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
}
