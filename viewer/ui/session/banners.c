#include "ui/session/banners.h"

#include "core/base/display-format.h"
#include "core/view/columns.h"
#include "ui/common/drawing.h"

#include <glib/gi18n.h>

/* How often the progress bar is updated. A job that ends sooner is never shown. */
#define PROGRESS_MS 250

struct _ProfBanners {
    GtkBox parent_instance;
    GtkWidget *notice_bar, *restart_bar, *range_bar, *compare_bar, *job_bar, *sample;
    GtkLabel *notice, *range, *comparison, *legend, *job;
    GtkProgressBar *progress;
    ProfSession *session;
    guint progress_source;
};

G_DEFINE_FINAL_TYPE(ProfBanners, prof_banners, GTK_TYPE_BOX)

static char *describe_range(const ProfViewModel *model)
{
    if (model->options.range == PROF_RANGE_WHOLE)
        return NULL;
    ProfInterval covers = model->shown->covers;
    ProfShortText length = prof_format_duration((double)(covers.to - covers.from));
    if (model->options.range == PROF_RANGE_LAST)
        return g_strdup_printf(_("The figures cover the last %s"), length.text);
    if (model->options.range == PROF_RANGE_SINCE_MARK)
        return g_strdup_printf(_("The figures cover %s since the mark at %s"), length.text,
                               prof_format_timestamp(covers.from, 1).text);
    if (!prof_view_options_metric_is_in_events(&model->options))
        return g_strdup(_("A dragged range is made from events, which do not have this metric"));
    GString *text = g_string_new(NULL);
    g_string_printf(text, _("The figures cover the calls that ended in the %s from %s"),
                    length.text, prof_format_timestamp(covers.from, 3).text);
    if (model->options.dragged.from < covers.from && model->whole->snapshot->runs &&
        model->whole->snapshot->runs->generation > 0)
        g_string_append(text, _(" · a range cannot start before the last reset"));
    if (prof_snapshot_sample_source(model->whole->snapshot) != PROF_SAMPLED_NEVER)
        g_string_append(text, _(" · samples have no time of their own, and are left out"));
    uint64_t missing = model->shown->missing_events;
    if (missing > 0)
        g_string_append_printf(
            text,
            g_dngettext(NULL, " · they lack up to %s event that the timeline does not have",
                        " · they lack up to %s events that the timeline does not have", missing),
            prof_format_count(missing).text);
    return g_string_free(text, FALSE);
}

static char *describe_comparison(const ProfViewModel *model, const char *title)
{
    if (!model->baseline || !title)
        return NULL;
    g_autofree char *printable = prof_dup_printable(title);
    GString *text = g_string_new(NULL);
    g_string_printf(text, _("Compared with %s"), printable);
    PROF_FOR_EACH_CHILD (root, model->by_path->top) {
        if (!prof_node_baseline(root) || g_str_equal(root->name, prof_node_baseline(root)->name))
            continue;
        g_autofree char *name = prof_dup_printable(root->name);
        g_autofree char *old_name = prof_dup_printable(prof_node_baseline(root)->name);
        g_string_append_printf(text, _(" · “%s” against “%s”"), name, old_name);
    }
    if (model->moved_paths > 0)
        g_string_append_printf(
            text,
            g_dngettext(NULL, " · %u path has moved", " · %u paths have moved", model->moved_paths),
            model->moved_paths);
    if (model->new_paths > 0)
        g_string_append_printf(
            text, g_dngettext(NULL, " · %u path is new", " · %u paths are new", model->new_paths),
            model->new_paths);
    if (model->gone_paths > 0)
        g_string_append_printf(text,
                               g_dngettext(NULL, " · %u path has no calls now",
                                           " · %u paths have no calls now", model->gone_paths),
                               model->gone_paths);
    return g_string_free(text, FALSE);
}

static void show_legend(ProfBanners *self)
{
    const struct {
        double change;
        const char *text;
    } keys[] = {{-0.5, _("Lower")}, {0, _("Same, or (within the noise)")}, {1, _("Higher")}};
    g_autoptr(GString) markup = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        GdkRGBA color = prof_color_of_change(keys[i].change, PROF_SHADE_BEHIND_TEXT);
        g_autofree char *key = g_markup_printf_escaped(
            "<span background='#%02x%02x%02x'>  %s  </span>", (int)(255 * color.red),
            (int)(255 * color.green), (int)(255 * color.blue), keys[i].text);
        g_string_append(markup, key);
    }
    gtk_label_set_label(self->legend, markup->str);
}

/* `text` is (transfer full) (nullable). NULL hides the banner. */
static void set_banner_text(GtkWidget *bar, GtkLabel *label, char *text)
{
    gtk_widget_set_visible(bar, text != NULL);
    if (text)
        gtk_label_set_label(label, text);
    g_free(text);
}

static void on_updated(ProfBanners *self)
{
    const ProfViewModel *model = prof_session_get_model(self->session);
    if (!model)
        return;
    set_banner_text(self->notice_bar, self->notice, prof_session_dup_notice(self->session));
    ProfChild *child = prof_session_get_child(self->session);
    gtk_widget_set_visible(self->sample, child && !prof_child_get_launch(child)->sampler &&
                                             !model->whole->snapshot->runs);
    set_banner_text(self->range_bar, self->range, describe_range(model));
    set_banner_text(self->compare_bar, self->comparison,
                    describe_comparison(model, prof_session_get_baseline_title(self->session)));
}

static gboolean show_progress(gpointer data)
{
    ProfBanners *self = data;
    const ProfJob *job = prof_session_get_job(self->session);
    set_banner_text(self->job_bar, self->job, job ? g_strdup(prof_job_get_title(job)) : NULL);
    if (job)
        gtk_progress_bar_set_fraction(self->progress, prof_job_get_progress(job));
    else
        self->progress_source = 0;
    return job != NULL;
}

static void on_job_started(ProfBanners *self)
{
    g_clear_handle_id(&self->progress_source, g_source_remove);
    self->progress_source = g_timeout_add(PROGRESS_MS, show_progress, self);
}

static void cancel_job(ProfBanners *self)
{
    prof_session_cancel_job(self->session);
}

void prof_banners_set_session(ProfBanners *self, ProfSession *session)
{
    self->session = g_object_ref(session);
    g_signal_connect_object(session, "updated", G_CALLBACK(on_updated), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "job-started", G_CALLBACK(on_job_started), self,
                            G_CONNECT_SWAPPED);
}

void prof_banners_offer_restart(ProfBanners *self, gboolean is_offered)
{
    gtk_widget_set_visible(self->restart_bar, is_offered);
}

static void prof_banners_dispose(GObject *object)
{
    ProfBanners *self = PROF_BANNERS(object);
    g_clear_handle_id(&self->progress_source, g_source_remove);
    g_clear_object(&self->session);
    G_OBJECT_CLASS(prof_banners_parent_class)->dispose(object);
}

static void prof_banners_class_init(ProfBannersClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = prof_banners_dispose;
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/libprof/ProfViewer/session/banners.ui");
    gtk_widget_class_bind_template_child(widget_class, ProfBanners, notice_bar);
    gtk_widget_class_bind_template_child(widget_class, ProfBanners, sample);
    gtk_widget_class_bind_template_child(widget_class, ProfBanners, restart_bar);
    gtk_widget_class_bind_template_child(widget_class, ProfBanners, range_bar);
    gtk_widget_class_bind_template_child(widget_class, ProfBanners, compare_bar);
    gtk_widget_class_bind_template_child(widget_class, ProfBanners, job_bar);
    gtk_widget_class_bind_template_child(widget_class, ProfBanners, notice);
    gtk_widget_class_bind_template_child(widget_class, ProfBanners, range);
    gtk_widget_class_bind_template_child(widget_class, ProfBanners, comparison);
    gtk_widget_class_bind_template_child(widget_class, ProfBanners, legend);
    gtk_widget_class_bind_template_child(widget_class, ProfBanners, job);
    gtk_widget_class_bind_template_child(widget_class, ProfBanners, progress);
    gtk_widget_class_bind_template_callback(widget_class, cancel_job);
}

static void prof_banners_init(ProfBanners *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    g_signal_connect_object(adw_style_manager_get_default(), "notify", G_CALLBACK(show_legend),
                            self, G_CONNECT_SWAPPED);
    show_legend(self);
}
