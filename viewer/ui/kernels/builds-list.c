#include "ui/kernels/builds-list.h"

#include "core/base/display-format.h"
#include "core/view/variant-text.h"
#include "snapshot/analysis/builds.h"

#include <glib/gi18n.h>

/* A search finds the rest. */
#define MAX_ROWS 20

typedef struct {
    GtkWidget *row;
    GtkLabel *state, *title, *figures, *details, *log;
} Row;

struct _ProfBuildsList {
    AdwBin parent_instance;
    GtkLabel *summary, *overflow;
    GtkListBox *list;
    Row rows[MAX_ROWS];
};

G_DEFINE_FINAL_TYPE(ProfBuildsList, prof_builds_list, ADW_TYPE_BIN)

static GtkLabel *append_label(GtkWidget *box, const char *const *classes)
{
    GtkLabel *label = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "css-classes", classes, NULL);
    gtk_box_append(GTK_BOX(box), GTK_WIDGET(label));
    return label;
}

static void build_row(ProfBuildsList *self, Row *row)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 2);
    GtkWidget *top = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 9);
    gtk_box_append(GTK_BOX(box), top);
    row->state = append_label(top, NULL);
    row->title = append_label(top, (const char *[]){"heading", NULL});
    g_object_set(row->title, "hexpand", TRUE, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
    row->figures = append_label(top, (const char *[]){"numeric", NULL});
    row->details = append_label(box, (const char *[]){"caption", "dim-label", NULL});
    gtk_label_set_ellipsize(row->details, PANGO_ELLIPSIZE_END);
    row->log = append_label(box, (const char *[]){"caption", "monospace", NULL});
    g_object_set(row->log, "selectable", TRUE, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                 "margin-top", 3, NULL);
    row->row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, "activatable", FALSE, NULL);
    gtk_list_box_append(self->list, row->row);
}

/* Setting the same text again would lose what the user has selected of it. */
static void show_text(GtkLabel *label, const char *text)
{
    if (!g_str_equal(gtk_label_get_text(label), text))
        gtk_label_set_text(label, text);
    gtk_widget_set_visible(GTK_WIDGET(label), *text != '\0');
}

static void append_part(GString *text, const char *part)
{
    g_autofree char *printable = prof_dup_printable(part ? part : "");
    g_string_append_printf(text, "%s%s", text->len > 0 && *printable ? " · " : "", printable);
}

static char *describe_log(const char *log)
{
    g_auto(GStrv) lines = g_strsplit(log, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *raw = g_strchomp(g_strdelimit(*line, "\t", ' '));
        *line = prof_dup_printable(raw);
    }
    return g_strjoinv("\n", lines);
}

static char *describe_count(uint64_t count, double time)
{
    /* Translators: the second is their time together. */
    return g_strdup_printf(g_dngettext(NULL, "%s build in %s", "%s builds in %s", count),
                           prof_format_count(count).text, prof_format_duration(time).text);
}

static char *describe_identity(const char *name)
{
    g_autofree char *hash = g_strndup(name, strcspn(name, " "));
    return g_strdup_printf(strstr(name, " compiled")      ? _("Compilation %s")
                           : strstr(name, " linked")      ? _("Link %s")
                           : strstr(name, " from binary") ? _("Build %s, from a binary")
                                                          : _("Build %s"),
                           hash);
}

static void show_row(const Row *row, const ProfBuildRow *build, gboolean names_devices)
{
    g_autoptr(GString) title = g_string_new(NULL), details = g_string_new(NULL);
    g_autofree char *identity = describe_identity(build->tally->name);
    g_autofree char *options = prof_variant_dup_field(build->fields, "options");
    append_part(*build->kernels ? details : title, identity);
    append_part(title, build->kernels);
    append_part(title, build->settings);
    append_part(details, names_devices ? build->devices : NULL);
    append_part(details, options && !*options ? _("No build options") : options);
    show_text(row->title, title->str);
    show_text(row->details, details->str);
    gtk_widget_set_tooltip_text(GTK_WIDGET(row->title), title->str);
    gtk_widget_set_tooltip_text(GTK_WIDGET(row->details), details->str);

    show_text(row->state, build->has_failed ? _("Failed") : build->repeats ? _("Repeated") : "");
    gtk_widget_set_css_classes(
        GTK_WIDGET(row->state),
        (const char *[]){"heading", build->has_failed ? "error" : "warning", NULL});
    g_autofree char *figures =
        describe_count(build->tally->figures->count, (double)build->tally->figures->total);
    g_autofree char *log = describe_log(build->log);
    show_text(row->figures, figures);
    show_text(row->log, log);
}

static void show_summary(ProfBuildsList *self, const ProfBuilds *builds)
{
    g_autofree char *count = describe_count(builds->count, builds->time);
    g_autoptr(GString) text = g_string_new(count);
    if (builds->failures > 0)
        g_string_append_printf(g_string_append(text, " · "),
                               g_dngettext(NULL, "%s failed", "%s failed", builds->failures),
                               prof_format_count(builds->failures).text);
    if (builds->repeats > 0)
        g_string_append_printf(g_string_append(text, " · "),
                               g_dngettext(NULL, "%s repeated an earlier one, for %s",
                                           "%s repeated an earlier one, for %s", builds->repeats),
                               prof_format_count(builds->repeats).text,
                               prof_format_duration(builds->repeated_time).text);
    show_text(self->summary, text->str);
}

static gboolean matches(const ProfBuildRow *build, const ProfSearch *search)
{
    if (!search->key)
        return TRUE;
    g_autofree char *options = prof_variant_dup_field(build->fields, "options");
    g_autofree char *text = g_strjoin("\n", build->tally->name, build->kernels, build->settings,
                                      build->log, options, NULL);
    g_autofree char *key = prof_search_key_for(text);
    return prof_search_matches(search, key);
}

gboolean prof_builds_list_show(ProfBuildsList *self, ProfSession *session)
{
    const ProfViewModel *model = prof_session_get_model(session);
    ProfBuilds builds = model && !model->options.metric ? model->builds : (ProfBuilds){0};
    guint count = 0;
    for (size_t i = 0; i < builds.row_count; i++) {
        const ProfBuildRow *build = &builds.rows[i];
        if (!matches(build, prof_session_get_search(session)) || count++ >= MAX_ROWS)
            continue;
        Row *row = &self->rows[count - 1];
        if (!row->row)
            build_row(self, row);
        show_row(row, build, builds.has_several_devices);
    }
    for (guint i = 0; i < MAX_ROWS && self->rows[i].row; i++)
        gtk_widget_set_visible(self->rows[i].row, i < count);
    guint hidden = count - MIN(count, MAX_ROWS);
    g_autofree char *overflow = g_strdup_printf(
        g_dngettext(NULL, "%u more; search to find it", "%u more; search to find them", hidden),
        hidden);
    show_text(self->overflow, hidden > 0 ? overflow : "");
    show_summary(self, &builds);
    gtk_widget_set_visible(GTK_WIDGET(self), count > 0);
    return count > 0;
}

static void prof_builds_list_class_init(ProfBuildsListClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/libprof/ProfViewer/kernels/builds-list.ui");
    gtk_widget_class_bind_template_child(widget_class, ProfBuildsList, summary);
    gtk_widget_class_bind_template_child(widget_class, ProfBuildsList, list);
    gtk_widget_class_bind_template_child(widget_class, ProfBuildsList, overflow);
}

static void prof_builds_list_init(ProfBuildsList *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
