/* The file and line of an instrumented function, in a session. tests/adapters has the compilers,
 * debug files and rebuilds. */
#include "core/session/session.h"
#include "core/source/remote-source.h"
#include "core/symbols/line-finder.h"
#include "segment/code-address.h"
#include "support/far-end.h"
#include "support/inspect.h"

void __cyg_profile_func_enter(void *function, void *caller);
void __cyg_profile_func_exit(void *function, void *caller);

static const int timed_line = __LINE__ + 1;
static __attribute__((noinline)) void timed(void)
{
    __cyg_profile_func_enter((void *)timed, __builtin_return_address(0));
    __cyg_profile_func_exit((void *)timed, __builtin_return_address(0));
}

SCENARIO(instrumented)
{
    timed();
    checkpoint();
}

static const char *first_location(const ProfTree *by_path)
{
    return prof_node_fields(by_path->top->first_child->first_child).location;
}

static void assert_is_timed_line(const char *location)
{
    g_autofree char *expected = g_strdup_printf("/test-lines.c:%d", timed_line);
    assert_contains(location, expected);
}

/* This end has no line finder yet, as if the program's file were only on the other machine. */
static void test_the_far_end_finds_lines(void)
{
    g_autoptr(Program) program = program_start("instrumented", NULL);
    program_await_checkpoint(program);
    g_autoptr(ProfSnapshot) here = program_read(program);
    assert_contains(first_location(here->tracks), "/test-lines+0x");

    g_autoptr(ProfLink) link = far_end_connect();
    WAIT_UNTIL(prof_link_get_state(link) == PROF_LINK_UP);
    g_autoptr(ProfSession) session = prof_session_new(prof_remote_source_new(link, here->runs));
    WAIT_UNTIL(prof_session_get_model(session) &&
               count_calls(prof_session_get_model(session)->by_path, "timed") == 1);
    assert_is_timed_line(first_location(prof_session_get_model(session)->by_path));

    prof_line_finder_install();
    for (int read = 0; read < 2; read++) {
        g_autoptr(ProfSnapshot) again = program_read(program);
        assert_is_timed_line(first_location(again->tracks));
    }
}

static void test_only_addresses_are_looked_up(void)
{
    ProfCodeAddress address;
    g_assert_true(prof_code_address_parse("/c++ +0x1 x/app+0x11a9 build:3f9a", &address));
    g_assert_cmpuint(address.path_length, ==, strlen("/c++ +0x1 x/app"));
    g_assert_cmpuint(address.offset, ==, 0x11a9);
    g_assert_cmpstr(address.build_id, ==, "3f9a");
    g_assert_true(prof_code_address_parse("app+0x1 modified:17", &address));
    g_assert_null(address.build_id);
    g_assert_cmpuint(address.modified_ns, ==, 17);

    const char *const others[] = {
        "main.c:12",      "a+0x1 b.c:12",       "app+0x1", "app+0x build:1",
        "app+0x1 build:", "app+0x1 build:../x", "+"};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        g_assert_false(prof_code_address_parse(others[i], &address));
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/lines/the-far-end-finds-lines", test_the_far_end_finds_lines);
    test_add("/lines/only-addresses-are-looked-up", test_only_addresses_are_looked_up);
    return g_test_run();
}
