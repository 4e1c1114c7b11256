#include "core/code/line-samples.h"

#include "core/code/location.h"

#include <stdlib.h>

static int compare_lines(gconstpointer a, gconstpointer b)
{
    guint first = ((const ProfLineSample *)a)->line, second = ((const ProfLineSample *)b)->line;
    return (first > second) - (first < second);
}

static void add_lines(GArray *lines, const ProfNode *file)
{
    PROF_FOR_EACH_CHILD (node, file) {
        guint64 line;
        if (node->figures->count > 0 &&
            g_ascii_string_to_unsigned(node->name, 10, 1, G_MAXINT, &line, NULL))
            g_array_append_vals(lines,
                                &(ProfLineSample){(guint)line, node->figures->count,
                                                  (uint64_t)MIN(node->figures->total, G_MAXINT64)},
                                1);
    }
}

static void sum_by_line(ProfLineSamples *self)
{
    g_array_sort(self->lines, compare_lines);
    ProfLineSample *lines = (ProfLineSample *)self->lines->data;
    guint count = 0;
    for (guint i = 0; i < self->lines->len; i++) {
        if (count == 0 || lines[count - 1].line != lines[i].line) {
            lines[count++] = lines[i];
        } else {
            lines[count - 1].count += lines[i].count;
            lines[count - 1].ns += lines[i].ns;
        }
        self->most_ns = MAX(self->most_ns, lines[count - 1].ns);
    }
    g_array_set_size(self->lines, count);
}

static gboolean may_be(const char *sampled, const char *ending, gboolean is_whole)
{
    if (!prof_path_has_ending(sampled, ending))
        return FALSE;
    return !is_whole || strlen(sampled) == strlen(ending) + 1;
}

ProfLineSamples *prof_line_samples_new(const ProfSnapshot *snapshot, const char *file)
{
    ProfLineSamples *self = g_new0(ProfLineSamples, 1);
    self->lines = g_array_new(FALSE, FALSE, sizeof(ProfLineSample));
    g_autofree char *ending = prof_path_dup_ending(file);
    PROF_FOR_EACH_CHILD (track, snapshot->tracks->top) {
        PROF_FOR_EACH_CHILD (node, track) {
            self->has_any |= node->kind == PROF_KIND_LINE;
            if (node->kind != PROF_KIND_LINE ||
                !may_be(node->name, ending, g_path_is_absolute(file)))
                continue;
            if (!self->file)
                self->file = g_strdup(node->name);
            self->is_ambiguous |= !g_str_equal(self->file, node->name);
            add_lines(self->lines, node);
        }
    }
    if (self->is_ambiguous) {
        g_clear_pointer(&self->file, g_free);
        g_array_set_size(self->lines, 0);
    }
    sum_by_line(self);
    return self;
}

void prof_line_samples_free(ProfLineSamples *self)
{
    g_array_unref(self->lines);
    g_free(self->file);
    g_free(self);
}

const ProfLineSample *prof_line_samples_find(const ProfLineSamples *self, guint line)
{
    return self->lines->len == 0 ? NULL
                                 : bsearch(&(ProfLineSample){.line = line}, self->lines->data,
                                           self->lines->len, sizeof(ProfLineSample), compare_lines);
}

static gboolean is_hotter(const ProfLineSample *line, const ProfLineSample *other)
{
    return line->ns != other->ns ? line->ns > other->ns : line->line < other->line;
}

guint prof_line_samples_next_hottest(const ProfLineSamples *self, guint line, guint last_line)
{
    const ProfLineSample *from = prof_line_samples_find(self, line), *hottest = NULL, *next = NULL;
    for (guint i = 0; i < self->lines->len; i++) {
        const ProfLineSample *each = &g_array_index(self->lines, ProfLineSample, i);
        if (each->line > last_line)
            break;
        if (!hottest || is_hotter(each, hottest))
            hottest = each;
        if (from && is_hotter(from, each) && (!next || is_hotter(each, next)))
            next = each;
    }
    return next ? next->line : hottest ? hottest->line : 0;
}
