#include "core/findings/planted.h"

static const Planted *planted;

Json *read_findings(const char *sources)
{
    g_autofree char *arguments = g_strconcat("findings --json ", sources, NULL);
    g_auto(Result) result = cli(arguments);
    g_test_message("%s%s", result.out, result.errors);
    g_assert_cmpint(result.status, ==, 0);
    return json_parse(result.out);
}

/* Returns (transfer full) the report. */
static char *run(const Planted *program, const char *variables)
{
    g_autofree char *arguments =
        g_strdup_printf("run --with %s -o out.prof -o out.csv -- \"$0\" --scenario %s",
                        program->with, program->scenario);
    g_auto(Result) result = cli_with(variables, arguments);
    g_assert_cmpint(result.status, ==, 0);
    return g_steal_pointer(&result.errors);
}

static void assert_is_first(const Planted *program, const char *file)
{
    g_autoptr(Json) findings = read_findings(file);
    g_assert_cmpuint(json_length(findings), >, 0);
    Json *first = json_element(findings, 0);
    g_assert_cmpstr(json_text(first, "id"), ==, program->id);
    assert_matches(json_text(first, "evidence"), program->evidence);
    assert_matches(json_text(first, "advice"), "^[A-Z].*\\.$");
    g_assert_cmpstr(json_text(first, "track"), !=, "");
    if (program->path)
        g_assert_cmpstr(json_text(first, "path"), ==, program->path);
    if (g_str_equal(program->id, "failed-calls") || g_str_equal(program->id, "unreleased-memory"))
        json_member(first, "at_stake_ns", yajl_t_null);
    else
        g_assert_cmpint((gint64)json_number(first, "at_stake_ns"), >=, 10000000);
}

static void test_planted(void)
{
    const Planted *program = planted;
    while (!g_str_equal(program->scenario, strrchr(g_test_get_path(), '/') + 1))
        program++;
    g_autofree char *report = run(program, ""),
                    *heading = g_strdup_printf("^1\\. .* \\[%s\\]$", program->id);
    assert_is_first(program, "out.prof");
    assert_is_first(program, "out.csv");
    assert_matches(report, heading);

    g_free(run(program, "REPAIRED=1"));
    g_autoptr(Json) findings = read_findings("out.prof");
    for (guint i = 0; i < json_length(findings); i++)
        g_assert_cmpstr(json_text(json_element(findings, i), "id"), !=, program->id);
}

void test_add_planted(const Planted *all, size_t count)
{
    planted = all;
    for (size_t i = 0; i < count; i++) {
        g_autofree char *path = g_strconcat("/findings/planted/", all[i].scenario, NULL);
        test_add(path, test_planted);
    }
}
