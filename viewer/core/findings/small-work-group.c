/* A kernel's work-groups are far smaller than the device prefers. */
#include "core/findings/rule.h"
#include "snapshot/analysis/variant-labels.h"
#include "snapshot/text/variant-fields.h"

#define LEAST_FACTOR 4

/* With fewer items than this many preferred groups, small groups spread them over the device. */
#define LEAST_FULL_GROUPS 64

/* On a processor, an item that takes longer than this gains little from a larger group, and its
 * author has often used vector types instead. */
#define MAX_CPU_ITEM_NS 100

/* The product of sizes such as "16x8". 0 if there is no such field, or it is "auto". */
static double read_size(const char *text, const char *field)
{
    ProfSlice value = prof_field_find(text, field);
    double size = value.start ? 1 : 0;
    for (char *at = (char *)value.start; at; at = *at == 'x' ? at + 1 : NULL)
        size *= (double)g_ascii_strtoull(at, &at, 10);
    return size;
}

/* The time in which lanes of the device had no item, at most. */
static double unused_time(const ProfNode *variant)
{
    const char *description = prof_node_fields(variant).description;
    double local = read_size(variant->name, "local"), global = read_size(variant->name, "global"),
           multiple = read_size(description, "preferred_multiple");
    if (local == 0 || local * LEAST_FACTOR > multiple || global < LEAST_FULL_GROUPS * multiple)
        return 0;
    double time = (double)variant->time;
    if (prof_field_find(description, "on_cpu").start &&
        time > MAX_CPU_ITEM_NS * global * (double)variant->figures->count)
        return 0;
    return time * (1 - local / multiple);
}

static void judge_kernel(ProfRule *rule, const ProfNode *kernel)
{
    const ProfNode *chief = NULL;
    double sum = 0, time = 0, launches = 0;
    PROF_FOR_EACH_CHILD (variant, kernel) {
        double unused = unused_time(variant);
        if (unused <= 0)
            continue;
        sum += unused;
        time += (double)variant->time;
        launches += (double)variant->figures->count;
        chief = !chief || variant->time > chief->time ? variant : chief;
    }
    if (!chief)
        return;
    const ProfNode *path =
        prof_rule_find_path(rule, kernel->root->name, kernel->kind, kernel->name);
    prof_rule_add(
        rule,
        (ProfDraft){
            .title = _("Work-groups are too small"),
            .evidence = g_strdup_printf(
                g_dngettext(NULL,
                            "%s ran with a local size of %s, where the device prefers a multiple "
                            "of %s. That took %s, in %s launch.",
                            "%s ran with a local size of %s, where the device prefers a multiple "
                            "of %s. That took %s, in %s launches.",
                            (gulong)launches),
                prof_quote(prof_node_title(kernel)).text,
                PROF_COUNT(read_size(chief->name, "local")),
                PROF_COUNT(read_size(prof_node_fields(chief).description, "preferred_multiple")),
                PROF_TIME(time), PROF_COUNT(launches)),
            .advice = g_strdup(_("Try a local size of 64 or 256, or pass NULL and let the driver "
                                 "choose.")),
            .node = path,
            .shown = PROF_EVIDENCE_IN_HISTOGRAM,
            .total = sum,
            .sharers = prof_rule_count_sharers(path)});
}

void prof_find_small_work_group(ProfRule *rule)
{
    PROF_FOR_EACH_CHILD (root, rule->of.by_name->top)
        for (const ProfNode *node = root->first_child; node && root->kind == PROF_KIND_DEVICE;
             node = node->next_sibling)
            if (node->kind == PROF_KIND_KERNEL && (double)node->time >= rule->least)
                judge_kernel(rule, node);
}
