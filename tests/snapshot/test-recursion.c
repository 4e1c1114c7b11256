/* Folding recursion. */
#include "snapshot/analysis/recursion.h"
#include "support/inspect.h"

static ProfNode *add(ProfNode *parent, const char *name, uint64_t count, uint64_t total)
{
    ProfNode *node = prof_tree_child(prof_node_tree(parent), parent, PROF_KIND_ZONE, name);
    ProfMetric cpu = {
        .name = PROF_METRIC_CPU_TIME, .unit = "ns", .figures = {.count = count, .total = total}};
    g_assert_true(
        prof_node_merge_fields(node, &(ProfNodeFields){.figures = cpu.figures, .metrics = &cpu}));
    return node;
}

static ProfNode *new_thread(void)
{
    ProfTree *tree = prof_tree_new(NULL);
    return prof_tree_child(tree, tree->top, PROF_KIND_THREAD, "main");
}

static void assert_row(const ProfTree *tree, const char *path, uint64_t time, uint64_t self,
                       unsigned depth)
{
    const ProfNode *row = node_at(tree, path);
    g_assert_cmpuint((uint64_t)row->time, ==, time);
    g_assert_cmpuint((uint64_t)row->self, ==, self);
    g_assert_cmpuint(prof_node_details(row)->recursion_depth, ==, depth);
    g_assert_cmpfloat(prof_statistic(row, PROF_STAT_CPU), ==, (double)time);
}

static void test_a_cycle_becomes_one_row_for_each_name(void)
{
    ProfNode *thread = new_thread();
    g_autoptr(ProfTree) tree = prof_node_tree(thread);
    ProfNode *inner = add(add(add(thread, "a", 1, 1000), "b", 2, 900), "a", 4, 600);
    add(inner, "c", 8, 100);
    add(add(inner, "a", 3, 300), "c", 5, 50);
    prof_node_add_up(tree->top);
    g_autoptr(ProfTree) folded = prof_recursion_fold(tree);
    assert_outline(folded, "main(a:8(b:2 c:13))");
    assert_row(folded, "main/a", 1000, 100 + 200 + 250, 3);
    assert_row(folded, "main/a/b", 300, 300, 1);
    assert_row(folded, "main/a/c", 150, 150, 0);
}

static void test_a_tree_without_recursion_is_not_copied(void)
{
    ProfNode *thread = new_thread();
    g_autoptr(ProfTree) tree = prof_node_tree(thread);
    add(add(thread, "a", 1, 10), "b", 1, 5);
    add(add(thread, "b", 1, 10), "a", 1, 5);
    g_autoptr(ProfTree) folded = prof_recursion_fold(tree);
    g_assert_true(folded == tree);
}

static void grow(ProfNode *node, uint64_t time, GRand *random)
{
    static const char *const names[] = {"a", "b", "c", "d"};
    for (size_t i = 0; i < G_N_ELEMENTS(names) && time > 1; i++) {
        uint64_t part = (uint64_t)g_rand_int_range(random, 1, (int)time);
        if (g_rand_boolean(random)) {
            grow(add(node, names[i], (uint64_t)g_rand_int_range(random, 1, 9), part), part, random);
            time -= part;
        }
    }
}

static void test_any_folded_tree_adds_up_and_keeps_each_names_calls_and_self(void)
{
    for (guint32 seed = 0; seed < 200; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        ProfNode *thread = new_thread();
        g_autoptr(ProfTree) tree = prof_node_tree(thread);
        grow(thread, 100000, random);
        prof_node_add_up(tree->top);
        g_autoptr(ProfTree) folded = prof_recursion_fold(tree);
        for (const ProfNode *row = folded->top; (row = prof_node_next(row));) {
            g_assert_true(row->time == row->self + prof_node_sum_of_children(row));
            for (const ProfNode *outer = row->parent; outer; outer = outer->parent)
                g_assert_cmpstr(outer->name, !=, row->name);
        }
        g_autoptr(ProfTree) before = prof_merge_by_name(tree, NULL);
        g_autoptr(ProfTree) after = prof_merge_by_name(folded, before->paths);
        for (const ProfNode *name = before->top; (name = prof_node_next(name));) {
            const ProfNode *same = prof_tree_find_number(after, name->number);
            g_assert_true(same->self == name->self && same->figures->count == name->figures->count);
        }
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/recursion/cycle", test_a_cycle_becomes_one_row_for_each_name);
    test_add("/recursion/none", test_a_tree_without_recursion_is_not_copied);
    test_add("/recursion/random-trees",
             test_any_folded_tree_adds_up_and_keeps_each_names_calls_and_self);
    return g_test_run();
}
