#include "snapshot/report/label.h"

#include "snapshot/analysis/variant-labels.h"
#include "snapshot/output/wording.h"
#include "snapshot/report/build-options.h"
#include "snapshot/text/safe-text.h"
#include "snapshot/text/variant-fields.h"

#include <stdlib.h>
#include <string.h>

#define LEAF_COLOUR "\033[1;32m"
#define DIM "\033[2m"
#define PLAIN "\033[m"

#define NOTABLE_IMBALANCE 0.1
#define LEAST_NAME_WIDTH 16
#define LEAST_DESCRIPTION_WIDTH 16

/* A leaf is a command, or a zone with no zone inside it. */
static bool stands_out(const ProfNode *node, const ProfPage *page)
{
    if (page->options->is_flat || node->kind != PROF_KIND_ZONE)
        return !page->options->is_flat && prof_kind_is_command(node->kind);
    PROF_FOR_EACH_CHILD (child, node)
        if (child->kind == PROF_KIND_ZONE)
            return false;
    return prof_node_details(node)->recursion_depth == 0;
}

static ProfShortText duration(ProfU128 ns)
{
    return prof_format_duration((double)ns);
}

/* All that changes what the row's figures mean. */
static char *dup_warnings(const ProfNode *node, bool is_brief, ProfPage *page)
{
    char *text = NULL;
    prof_page_append(page, &text, "%s",
                     stands_out(node, page) && !page->options->has_colour ? " *" : "");
    if (prof_node_has_calls(node) && prof_kind_is_timed(node->kind) && node->kind != PROF_KIND_ZONE)
        prof_page_append(page, &text, " [%s]", prof_kind_name(node->kind));
    if (prof_variant_is_fastest(node))
        prof_page_append(page, &text, " [fastest]");
    if (node->figures->inexact)
        prof_page_append(page, &text, " [not exact]");
    unsigned depth = prof_node_details(node)->recursion_depth;
    if (depth > 0)
        prof_page_append(page, &text, depth > 1 ? " [%sdepth %u]" : " [recurses]",
                         is_brief ? "" : "recursive, ", depth);
    for (ProfMark mark = 0; mark < PROF_MARK_COUNT; mark++) {
        const char *title = prof_mark_title(node, mark);
        if (title && is_brief && mark == PROF_MARK_MOSTLY_OVERHEAD)
            prof_page_append(page, &text, " [overhead]");
        else if (title)
            prof_page_append(page, &text, " [%c%s]", *title - 'A' + 'a', title + 1);
    }
    if (prof_node_tree(node)->metric)
        return text;
    const ProfFigures *calls = node->figures;
    if (calls->open_calls > 0 && is_brief)
        prof_page_append(page, &text, " [open]");
    else if (calls->open_calls > 1 && depth == 0)
        prof_page_append(page, &text, " [%u calls open for %s in all]", calls->open_calls,
                         duration(calls->open).text);
    else if (calls->open_calls > 0)
        prof_page_append(page, &text, " [open for %s]", duration(calls->open).text);
    ProfU128 in_tasks = prof_node_time_in_inner_tasks(node);
    if (in_tasks > 0)
        prof_page_append(page, &text, " [without %s in tasks that ran inside it]",
                         duration(in_tasks).text);
    return text;
}

static char *dup_remarks(const ProfNode *node, ProfPage *page)
{
    char *text = NULL;
    if (prof_node_tree(node)->metric)
        return NULL;
    const ProfFigures *bytes = prof_node_bytes(node);
    if (bytes && prof_kind_is_command(node->kind))
        prof_page_append(page, &text, " %s in all", prof_format_bytes((double)bytes->total).text);
    const ProfFigures *active = prof_node_metric(node, PROF_METRIC_ACTIVE_TIME);
    if (active)
        prof_page_append(page, &text, " [in fibers, active for %s]", duration(active->total).text);
    bool repeats_child = !prof_node_has_calls(node) && node->first_child == node->last_child;
    const ProfThreadBalance *threads = &prof_node_details(node)->threads;
    if (!repeats_child && prof_node_thread_imbalance(node) >= NOTABLE_IMBALANCE)
        prof_page_append(page, &text, " [slowest thread, %s: %s]",
                         prof_format_duration(threads->max).text, threads->slowest);
    const ProfMetric *noted = prof_node_find_metric(node, PROF_METRIC_NOTED_TIME);
    if (noted && noted->note)
        prof_page_append(page, &text, " [slowest with a note, %s: %s]",
                         duration(noted->figures.max).text, noted->note);
    return text;
}

static void append_field(char **text, const char *from, const char *field, ProfPage *page)
{
    ProfSlice value = prof_field_find(from, field);
    if (value.start)
        prof_page_append(page, text, " %s=%.*s", field, (int)value.length, value.start);
}

/* The words of a variant's name that neither its label nor its kernel has, as far as they fit. */
static char *dup_rest_of_name(const ProfNode *variant, size_t room, ProfPage *page)
{
    char *text = NULL;
    const char *label = prof_variant_label(variant), *kernel = variant->parent->name;
    for (const char *word = variant->name; *word; word += strspn(word, " ")) {
        size_t length = strcspn(word, " ");
        bool is_said = memmem(label, strlen(label), word, length) ||
                       (word == variant->name && strncmp(word, kernel, length) == 0);
        if (!is_said && length >= room)
            break;
        if (!is_said)
            prof_page_append(page, &text, " %.*s", (int)length, word);
        room -= is_said ? 0 : length + 1;
        word += length;
    }
    return text;
}

static char *dup_description(const ProfNode *node, ProfSaidOptions *said, ProfPage *page)
{
    char *text = NULL;
    const char *description = prof_node_fields(node).description, *options = prof_options_of(node);
    if (options) {
        if (page->options->width == 0) {
            append_field(&text, description, "local_memory", page);
            append_field(&text, description, "private_memory", page);
        }
        /* Otherwise each option is in its label, or is shared and has been said. */
        if (node->parent->first_child == node->parent->last_child ||
            strstr(prof_variant_label(node), "…"))
            prof_options_append_other(&text, options,
                                      said->of_kernel ? said->of_kernel : said->of_device, page);
    } else if (description && prof_kernel_title(node->name, description) == node->name) {
        prof_page_append(page, &text, "%s%s", node->kind == PROF_KIND_VARIANT ? " " : " - ",
                         description);
    }
    if (node->kind == PROF_KIND_KERNEL) {
        free(said->of_kernel);
        if ((said->of_kernel = prof_options_dup_shared(node, page)))
            prof_options_append_other(&text, said->of_kernel, said->of_device, page);
    }
    return text;
}

static char *dup_location(const ProfNode *node, ProfPage *page)
{
    char *text = NULL;
    const char *location = prof_node_fields(node).location,
               *slash = location ? strrchr(location, '/') : NULL;
    if (location)
        prof_page_append(page, &text, " (%s)", slash ? slash + 1 : location);
    return text;
}

static size_t width_of(const char *text)
{
    return text ? prof_text_width(text) : 0;
}

const char *prof_label_name(const ProfNode *node, const ProfPage *page,
                            char buffer[PROF_NAME_FORM_SIZE])
{
    return node->kind == PROF_KIND_FUNCTION && page->options->width > 0
               ? prof_name_abridge(node->name, buffer)
               : prof_node_title(node);
}

size_t prof_label_least_width(const ProfNode *node, ProfPage *page)
{
    char *warnings = dup_warnings(node, false, page), buffer[PROF_NAME_FORM_SIZE];
    size_t width = width_of(prof_label_name(node, page, buffer)) + width_of(warnings);
    free(warnings);
    return width;
}

/* Writes and frees `text` (nullable), unless under `least` columns of it would fit. */
static void put_part(char *text, size_t least, size_t *room, const char *colour, ProfPage *page)
{
    size_t width = width_of(text);
    if (width > 0 && (width <= *room || least <= *room)) {
        colour = page->options->has_colour ? colour : "";
        fputs(colour, page->out);
        prof_text_write_shortened(page->out, text, *room);
        fputs(*colour ? PLAIN : "", page->out);
        *room -= width < *room ? width : *room;
    }
    free(text);
}

/* A mark without its middle cannot be read. So beside a name that is `name` wide, marks first get
 * brief, and then the last ones give way to one that says so. */
static char *dup_fitted_warnings(const ProfNode *node, size_t name, size_t room, ProfPage *page)
{
    static const char more[] = " […]";
    char *text = dup_warnings(node, false, page);
    if (name + width_of(text) <= room)
        return text;
    free(text);
    text = dup_warnings(node, true, page);
    name = name < LEAST_NAME_WIDTH ? name : LEAST_NAME_WIDTH;
    if (!text || !strchr(text, '[') || name + width_of(text) <= room)
        return text;
    for (char *last; name + width_of(text) + width_of(more) > room && (last = strrchr(text, '['));)
        last[-1] = '\0';
    prof_page_append(page, &text, "%s", more);
    return text;
}

void prof_label_write(const ProfNode *node, ProfSaidOptions *said, size_t used, ProfPage *page)
{
    char *name = NULL, buffer[PROF_NAME_FORM_SIZE];
    prof_page_append(page, &name, "%s", prof_label_name(node, page, buffer));
    size_t room = prof_page_room_after(page, used);
    char *warnings = dup_fitted_warnings(node, width_of(name), room, page);
    size_t for_warnings = width_of(warnings) < room ? width_of(warnings) : 0;
    room -= for_warnings;
    put_part(name, 1, &room, stands_out(node, page) ? LEAF_COLOUR : "", page);
    room += for_warnings;
    put_part(warnings, 1, &room, "", page);
    if (node->kind == PROF_KIND_VARIANT)
        put_part(dup_rest_of_name(node, room, page), SIZE_MAX, &room, DIM, page);
    put_part(dup_remarks(node, page), 2 * (size_t)LEAST_DESCRIPTION_WIDTH, &room, "", page);
    put_part(dup_description(node, said, page), LEAST_DESCRIPTION_WIDTH, &room, DIM, page);
    put_part(dup_location(node, page), SIZE_MAX, &room, DIM, page);
    prof_page_end_line(page);
}
