/* Many transfers are so small that their number costs the time, not their bytes. */
#include "core/findings/rule.h"
#include "snapshot/analysis/tally-sums.h"

#define SMALL_BYTES 4096
#define LEAST_COUNT 100

/* One or two for each kernel are its arguments and results, and cannot be joined. */
#define LEAST_FOR_EACH_LAUNCH 3

/* The part of a gap between two transfers that may be the cost of making the call. */
#define MAX_CALL_NS 50e3

typedef struct {
    double count;
    uint64_t largest;
} Small;

/* Zeroes unless there are enough of them. `transfer` (nullable) is a row by name. */
static Small count_small(const ProfRule *rule, const ProfNode *transfer)
{
    const ProfFigures *bytes = transfer ? prof_node_bytes(transfer) : NULL;
    Small small = {0};
    PROF_FOR_EACH_BUCKET (each, bytes ? bytes->buckets : NULL) {
        if (each.bucket.low > SMALL_BYTES)
            break;
        small.count += (double)each.bucket.count;
        small.largest = each.bucket.low;
    }
    gboolean are_many = small.count >= LEAST_COUNT &&
                        small.count >= LEAST_FOR_EACH_LAUNCH * prof_rule_count_launches(rule);
    return are_many ? small : (Small){0};
}

gboolean prof_transfers_are_small(const ProfRule *rule, const char *device, const char *command)
{
    const ProfTree *names = rule->of.by_name;
    const ProfNode *root = prof_tree_find(names, names->top, PROF_KIND_DEVICE, device);
    const ProfNode *transfer = prof_tree_find(names, root, PROF_KIND_TRANSFER, command);
    return transfer && count_small(rule, transfer).count > (double)transfer->figures->count / 2;
}

/* The time of a row's (nullable) quickest calls. */
static double time_of_quickest(const ProfNode *node, double count)
{
    double time = 0;
    PROF_FOR_EACH_BUCKET (each, node ? node->figures->buckets : NULL) {
        double taken = fmin(count, (double)each.bucket.count);
        time += taken * (double)each.bucket.low;
        count -= taken;
    }
    return time;
}

static double time_between(const ProfRule *rule, const ProfNode *transfer)
{
    const ProfTree *tallies = rule->of.tallies;
    const ProfNode *device =
        prof_tree_find(tallies, tallies->top, PROF_KIND_DEVICE, transfer->root->name);
    const ProfNode *gaps = prof_tree_find(tallies, device, PROF_KIND_IDLE, transfer->name);
    double time = 0;
    for (const ProfNode *gap = gaps ? gaps->first_child : NULL; gap; gap = gap->next_sibling)
        time += fmin((double)gap->figures->total, MAX_CALL_NS * (double)gap->figures->count);
    return time;
}

static void judge_transfer(ProfRule *rule, const ProfNode *transfer, Small small)
{
    g_autofree char *enqueue = g_strconcat(transfer->name, " (enqueue)", NULL);
    double enqueuing = time_of_quickest(prof_rule_find_zone(rule, enqueue), small.count),
           blocking = time_of_quickest(prof_rule_find_zone(rule, transfer->name), small.count),
           on_host = fmax(enqueuing, blocking);
    double on_device =
        time_of_quickest(transfer, small.count) +
        time_between(rule, transfer) * small.count / (double)transfer->figures->count;
    double time = fmax(on_host, on_device);
    const ProfNode *path =
        prof_rule_find_path(rule, transfer->root->name, transfer->kind, transfer->name);
    /* The commands themselves take little of the time: it is in the host's calls, or in gaps. */
    const ProfNode *call =
        on_host < time / 2 ? NULL
                           : prof_rule_find_path(rule, NULL, PROF_KIND_ZONE,
                                                 enqueuing > blocking ? enqueue : transfer->name);
    prof_rule_add(
        rule,
        (ProfDraft){
            .title = _("Many small transfers"),
            .evidence = g_strdup_printf(
                _("%s calls of %s moved %s or less each, and took %s with the gaps between them."),
                PROF_COUNT(small.count), prof_quote(transfer->name).text,
                prof_format_bytes((double)small.largest).text, PROF_TIME(time)),
            .advice = g_strdup(_("Each costs about the same, however small it is. Gather the data "
                                 "in one array, and move that at once.")),
            .node = call ? call : path,
            .shown = call ? PROF_EVIDENCE_IN_HISTOGRAM : PROF_EVIDENCE_IN_DEVICE_FACTS,
            .total = time,
            .sharers = prof_rule_count_sharers(path)});
}

void prof_find_small_transfers(ProfRule *rule)
{
    PROF_FOR_EACH_CHILD (root, rule->of.by_name->top) {
        for (const ProfNode *node = root->first_child; node && root->kind == PROF_KIND_DEVICE;
             node = node->next_sibling) {
            Small small = count_small(rule, node->kind == PROF_KIND_TRANSFER ? node : NULL);
            if (small.count > 0)
                judge_transfer(rule, node, small);
        }
    }
}
