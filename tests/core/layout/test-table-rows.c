#include "core/layout/table-clipboard.h"
#include "core/layout/table-rows.h"
#include "support/made-up-model.h"
#include "support/program.h"

static void assert_rows(const Model *model, ProfTableOrder order, const char *expected)
{
    g_autoptr(GPtrArray) rows = prof_table_rows(model->view_nodes, &order, NULL);
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < rows->len; i++)
        g_string_append(names, ((ProfViewNode *)rows->pdata[i])->name);
    g_assert_cmpstr(names->str, ==, expected);
}

static void test_rows_sort_within_their_parent_and_can_hold(void)
{
    g_auto(Model) model = {.view_nodes = prof_view_nodes_new()};
    ProfTableOrder by_total = {.column = PROF_COLUMN_TOTAL, .descending = TRUE};
    model_show(&model, "T/b=20 T/a=30 T/a/y=1 T/a/x=27 U/b=90");
    assert_rows(&model, (ProfTableOrder){.column = PROF_COLUMN_SELF, .descending = TRUE},
                "TbaxyUb");
    assert_rows(&model, (ProfTableOrder){.column = PROF_COLUMN_NAME, .shape = PROF_TABLE_BY_NAME},
                "abxy");
    assert_rows(&model, (ProfTableOrder){.column = PROF_COLUMN_MIN, .shape = PROF_TABLE_BY_NAME},
                "ybxa");
    assert_rows(&model, by_total, "TaxybUb");

    model_show(&model, "T/b=50 T/a=30 T/a/y=1 T/a/x=27 T/c=99 U/b=90");
    by_total.hold = TRUE;
    assert_rows(&model, by_total, "TaxybcUb");
    by_total.hold = FALSE;
    ProfViewNode *thread = model.view_nodes->by_path->children->pdata[0];
    ((ProfViewNode *)thread->children->pdata[1])->expanded = FALSE;
    assert_rows(&model, by_total, "TcbaUb");
}

static void test_a_search_keeps_the_way_to_each_match(void)
{
    g_auto(Model) model = {.view_nodes = prof_view_nodes_new()};
    ProfSearch search = {0};
    ProfTableOrder order = {.column = PROF_COLUMN_NAME, .search = &search};
    model_show(&model, "T/a=30 T/a/Été=9 T/a/Été/y=1 T/b=20 T/b/x=1 U/c=9");
    ((ProfViewNode *)model.view_nodes->by_path->children->pdata[0])->expanded = FALSE;
    prof_search_set(&search, " éT");
    assert_rows(&model, order, "TaÉté");
    model_show(&model, "T/a=30 T/a/Été=9 U/c=9 U/c/été=1");
    assert_rows(&model, order, "TaÉtéUcété");
    order.shape = PROF_TABLE_BY_NAME;
    assert_rows(&model, order, "Étéété");
    prof_search_set(&search, NULL);
    assert_rows(&model, order, "acÉtéété");
}

static void test_rows_past_the_limit_are_counted_and_the_selection_stays(void)
{
    g_auto(Model) model = {.view_nodes = prof_view_nodes_new()};
    g_autoptr(GString) calls = g_string_new("T/least=1");
    for (int i = 0; i < 4500; i++)
        g_string_append_printf(calls, " T/%d=%d", i, 2 + i * 7919 % 4500);
    model_show(&model, calls->str);
    const ProfViewNode *thread = model.view_nodes->by_path->children->pdata[0];
    ProfTableOrder order = {
        .column = PROF_COLUMN_TOTAL, .descending = TRUE, .kept = thread->children->pdata[0]};
    guint left_out;
    g_autoptr(GPtrArray) rows = prof_table_rows(model.view_nodes, &order, &left_out);
    g_assert_cmpuint(left_out, ==, 4500 - PROF_MAX_SIBLING_ROWS);
    for (guint i = 1; i <= PROF_MAX_SIBLING_ROWS; i++)
        g_assert_cmpuint(((ProfViewNode *)rows->pdata[i])->node->time, ==, 4502 - i);
    g_assert_true(rows->pdata[rows->len - 1] == order.kept);
}

static void test_copied_rows_are_plain_numbers_and_harmless_names(void)
{
    g_auto(Model) model = {.view_nodes = prof_view_nodes_new()};
    model_show(&model, "T/@SUM(1)=1500 T/a\tb=500");
    g_autoptr(GPtrArray) rows = prof_table_rows(model.view_nodes, &(ProfTableOrder){0}, NULL);
    g_autofree char *text = prof_table_rows_as_text(
        (ProfViewNode **)rows->pdata, rows->len,
        1U << PROF_COLUMN_CALLS | 1U << PROF_COLUMN_TOTAL | 1U << PROF_COLUMN_SHARE);
    g_assert_cmpstr(text, ==,
                    "Name\tCalls\tTotal (ns)\tShare (%)\nT\t\t2000\t100\n"
                    "'@SUM(1)\t1\t1500\t75\na\\x09b\t1\t500\t25\n");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/table-rows/sort-and-hold", test_rows_sort_within_their_parent_and_can_hold);
    test_add("/table-rows/search", test_a_search_keeps_the_way_to_each_match);
    test_add("/table-rows/limit", test_rows_past_the_limit_are_counted_and_the_selection_stays);
    test_add("/table-rows/copied", test_copied_rows_are_plain_numbers_and_harmless_names);
    return g_test_run();
}
