#include "ui/session/output-page.h"

#include "core/base/display-format.h"

#include <glib/gi18n.h>

#define REFRESH_MS 100
#define MARGIN 12

/* The buffer holds remarks such as the command line, then complete lines from `first_line`, and
 * from `last_line` the line that is still being written. */
struct _ProfOutputPage {
    AdwBin parent_instance;
    GtkTextView *view;
    GtkTextBuffer *buffer;
    GtkTextMark *first_line, *last_line, *end;
    ProfChild *child;
    gboolean is_cut;
    gboolean follows_end;
    double scrolled_to, height; /* at the last scroll */
    guint refresh_source;
};

G_DEFINE_FINAL_TYPE(ProfOutputPage, prof_output_page, ADW_TYPE_BIN)

static GtkTextIter iter_at(ProfOutputPage *self, GtkTextMark *mark)
{
    GtkTextIter iter;
    gtk_text_buffer_get_iter_at_mark(self->buffer, &iter, mark);
    return iter;
}

static void add_remark(ProfOutputPage *self, const char *remark)
{
    GtkTextIter iter = iter_at(self, self->first_line);
    g_autofree char *line = g_strconcat(remark, "\n", NULL);
    gboolean has_no_lines = gtk_text_iter_is_end(&iter);
    gtk_text_buffer_insert_with_tags_by_name(self->buffer, &iter, line, -1, "remark", NULL);
    gtk_text_buffer_move_mark(self->buffer, self->first_line, &iter);
    if (has_no_lines)
        gtk_text_buffer_move_mark(self->buffer, self->last_line, &iter);
}

static void drop_lines_before(ProfOutputPage *self, GtkTextIter end)
{
    GtkTextIter start = iter_at(self, self->first_line);
    gtk_text_buffer_delete(self->buffer, &start, &end);
    if (!self->is_cut)
        add_remark(self, _("Earlier lines are left out."));
    self->is_cut = TRUE;
}

/* The view follows the end until the user scrolls up. GTK also moves the view as it measures lines,
 * but then the total height changes too, which tells the two apart. */
static void on_scrolled(ProfOutputPage *self, GtkAdjustment *scroll)
{
    double value = gtk_adjustment_get_value(scroll), height = gtk_adjustment_get_upper(scroll);
    if (value + gtk_adjustment_get_page_size(scroll) >= height - 2 * MARGIN)
        self->follows_end = TRUE;
    else if (value < self->scrolled_to && height == self->height)
        self->follows_end = FALSE;
    self->scrolled_to = value;
    self->height = height;
}

static void show_new_output(ProfOutputPage *self)
{
    g_auto(ProfOutputUpdate) news;
    if (!prof_output_log_steal_update(prof_child_get_output(self->child), &news))
        return;
    gboolean follows_end = self->follows_end || news.has_gap;

    if (news.has_gap)
        drop_lines_before(self, iter_at(self, self->end));
    GtkTextIter iter = iter_at(self, self->last_line), end = iter_at(self, self->end);
    gtk_text_buffer_delete(self->buffer, &iter, &end);
    gtk_text_buffer_insert(self->buffer, &iter, news.lines, -1);
    gtk_text_buffer_move_mark(self->buffer, self->last_line, &iter);
    gtk_text_buffer_insert(self->buffer, &iter, news.last_line, -1);

    end = iter_at(self, self->first_line);
    if (gtk_text_iter_get_offset(&iter) - gtk_text_iter_get_offset(&end) > PROF_OUTPUT_KEPT) {
        gtk_text_iter_backward_chars(&iter, PROF_OUTPUT_KEPT);
        gtk_text_iter_forward_line(&iter);
        drop_lines_before(self, iter);
    }
    self->follows_end = follows_end;
}

/* Scrolls even without new output, since GTK measures lines a few at a time. GTK's own scrolling to
 * a mark is animated, and never catches up. */
static gboolean refresh(gpointer data)
{
    ProfOutputPage *self = data;
    show_new_output(self);
    GtkAdjustment *scroll = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self->view));
    if (self->follows_end)
        gtk_adjustment_set_value(scroll, gtk_adjustment_get_upper(scroll));
    return G_SOURCE_CONTINUE;
}

/* The page polls only while it is shown. Meanwhile the output log keeps the last lines at far less
 * cost. */
static void on_map(ProfOutputPage *self)
{
    if (self->child && refresh(self))
        self->refresh_source = g_timeout_add(REFRESH_MS, refresh, self);
}

static void on_unmap(ProfOutputPage *self)
{
    g_clear_handle_id(&self->refresh_source, g_source_remove);
}

void prof_output_page_set_child(ProfOutputPage *self, ProfChild *child)
{
    self->child = g_object_ref(child);
    const ProfCommandLine *command = prof_child_get_launch(child)->command;
    g_autofree char *words = prof_join_words((const char *const *)command->arguments);
    g_autofree char *prompt = g_strdup_printf("%s$ %s", command->folder, words);
    g_autofree char *printable = prof_dup_printable(prompt);
    add_remark(self, printable);
}

static void prof_output_page_finalize(GObject *object)
{
    g_clear_object(&PROF_OUTPUT_PAGE(object)->child);
    G_OBJECT_CLASS(prof_output_page_parent_class)->finalize(object);
}

static void prof_output_page_class_init(ProfOutputPageClass *class)
{
    G_OBJECT_CLASS(class)->finalize = prof_output_page_finalize;
}

static void prof_output_page_init(ProfOutputPage *self)
{
    self->view =
        g_object_new(GTK_TYPE_TEXT_VIEW, "editable", FALSE, "cursor-visible", FALSE, "monospace",
                     TRUE, "wrap-mode", GTK_WRAP_CHAR, "left-margin", MARGIN, "right-margin",
                     MARGIN, "top-margin", MARGIN, "bottom-margin", MARGIN, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->view), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("Output"), -1);
    self->buffer = gtk_text_view_get_buffer(self->view);
    gtk_text_buffer_set_enable_undo(self->buffer, FALSE);
    gtk_text_buffer_create_tag(self->buffer, "remark", "weight", PANGO_WEIGHT_BOLD,
                               "insert-hyphens", FALSE, NULL);
    GtkTextIter start;
    gtk_text_buffer_get_start_iter(self->buffer, &start);
    self->first_line = gtk_text_buffer_create_mark(self->buffer, NULL, &start, TRUE);
    self->last_line = gtk_text_buffer_create_mark(self->buffer, NULL, &start, TRUE);
    self->end = gtk_text_buffer_create_mark(self->buffer, NULL, &start, FALSE);
    adw_bin_set_child(ADW_BIN(self),
                      g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->view, NULL));
    self->follows_end = TRUE;
    GtkAdjustment *scroll = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self->view));
    g_signal_connect_object(scroll, "value-changed", G_CALLBACK(on_scrolled), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_after(self, "map", G_CALLBACK(on_map), NULL);
    g_signal_connect(self, "unmap", G_CALLBACK(on_unmap), NULL);
}
