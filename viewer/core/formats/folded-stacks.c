#include "core/formats/folded-stacks.h"

#include "core/base/display-format.h"
#include "core/base/out-of-memory.h"
#include "snapshot/analysis/merge.h"
#include "snapshot/analysis/variant-labels.h"
#include "snapshot/output/wording.h"

#include <inttypes.h>

static void append_frame(GString *stack, const char *name)
{
    g_autofree char *frame =
        g_strdelimit(prof_dup_printable(*name ? name : PROF_UNNAMED), ";", ':');
    /* flamegraph.pl would read a last word that is a number as a second count. */
    char *space = strrchr(frame, ' ');
    if (space && !space[1 + strspn(space + 1, "0123456789.")])
        *space = '_';
    g_string_append(stack->len > 0 ? g_string_append_c(stack, ';') : stack, frame);
}

static void write_line(FILE *out, const GString *stack, ProfU128 ns)
{
    fprintf(out, "%s %" PRIu64 "\n", stack->str, (uint64_t)MIN(ns, UINT64_MAX));
}

static void write_function(FILE *out, GString *stack, const ProfNode *node, long double scale)
{
    size_t outer_length = stack->len;
    append_frame(stack, node->name);
    /* Readers would add it to the zone of that name. */
    if (prof_tree_find(prof_node_tree(node), node->parent, PROF_KIND_ZONE, node->name))
        g_string_append(stack, " [function]");
    if (node->self > 0)
        write_line(out, stack, (ProfU128)((long double)node->self * scale));
    PROF_FOR_EACH_CHILD (child, node)
        write_function(out, stack, child, scale);
    g_string_truncate(stack, outer_length);
}

/* Readers add up the lines, so a zone's functions take their time out of its self, and shrink if
 * they exceed it. */
static void write_node(FILE *out, GString *stack, const ProfNode *node)
{
    if (node->kind == PROF_KIND_SPAN || node->kind == PROF_KIND_COUNTER ||
        node->kind == PROF_KIND_VARIANT)
        return;
    size_t outer_length = stack->len;
    append_frame(stack, prof_node_title(node));
    ProfU128 sampled = prof_node_sum_of_functions(node);
    long double scale = sampled > node->self ? (long double)node->self / (long double)sampled : 1;
    if (prof_node_has_calls(node))
        write_line(out, stack, node->self - MIN(sampled, node->self));
    PROF_FOR_EACH_CHILD (child, node) {
        if (child->kind == PROF_KIND_FUNCTION)
            write_function(out, stack, child, scale);
        else
            write_node(out, stack, child);
    }
    g_string_truncate(stack, outer_length);
}

void prof_folded_stacks_write(FILE *out, const ProfSnapshot *snapshot)
{
    ProfTree *tree = prof_abort_if_null(prof_merge_by_path(snapshot, NULL));
    g_autoptr(GString) stack = g_string_new(NULL);
    PROF_FOR_EACH_CHILD (root, tree->top)
        write_node(out, stack, root);
    prof_tree_unref(tree);

    /* The format has no comments, so losses are written as stacks that take no time. */
    for (const ProfRun *run = snapshot->runs; run; run = run->next)
        for (size_t i = 0; i < run->loss_count; i++)
            fprintf(out, "(losses);%s (%" PRIu64 ") 0\n",
                    prof_loss_cause_name(run->losses[i].cause), run->losses[i].count);
}
