/* Tests record in a second process, as users do: a recorder starts once and ends at exit.
 * A scenario is a function that a fresh copy of the test program runs in place of the tests. */
#pragma once

#include "core/discovery/source-lookup.h"
#include "core/formats/load.h"

#define SCENARIO(name)                                             \
    static void name##_scenario(void);                             \
    __attribute__((constructor)) static void register_##name(void) \
    {                                                              \
        test_register_scenario(#name, name##_scenario);            \
    }                                                              \
    static void name##_scenario(void)

void test_register_scenario(const char *name, void (*run)(void));

/* In a scenario: tells the test that it got here, and waits to be let on. */
void checkpoint(void);

/* Call first in main(). It runs a scenario and exits, if this process is one. */
void test_init(int *argc, char ***argv);

/* Adds a test that gets an empty folder as its current one, with PROF_DIR inside it. */
void test_add(const char *path, void (*test)(void));

bool test_is_emulated(void);

/* Returns whether it skipped the test. */
bool skip_if_emulated(const char *reason);

/* For a loop that would take too long under an emulator, or a sanitizer. */
int test_rounds(int usual, int emulated);

typedef struct {
    GSubprocess *process;
    GDataInputStream *output;
    int pid;
} Program;

/* `settings` is NULL, or such as "PROF_KEEP=1 PROF_DIR="; an empty value unsets the variable. */
Program *program_start(const char *scenario, const char *settings);
Program *program_start_command(const char *const *arguments, const char *settings);

/* The same for a program of this build, which may need an emulator in front. */
Program *program_start_built(const char *const *arguments, const char *settings);

void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

void program_await_checkpoint(Program *program);
void program_continue(Program *program);
void program_kill(Program *program);

/* Waits for an exit with status 0, and returns what it wrote to stderr. */
char *program_finish(Program *program);

/* The same, for a program that should have said nothing. */
void program_finish_quietly(Program *program);

/* The same, for one that should have said one line, with `cause` in it. */
void program_finish_with_one_line(Program *program, const char *cause);

char *program_dup_segment_path(const Program *program);
ProfSnapshot *program_read(const Program *program);

/* Runs a scenario to a quiet end, and reads what it recorded. */
ProfSnapshot *record(const char *scenario, const char *settings);

/* Every run in the test's folder. */
ProfSnapshot *read_all_runs(void);

/* Adds the OpenCL layer to the settings. */
char *with_layer(const char *settings);
ProfSnapshot *record_with_layer(const char *scenario, const char *settings);

/* Runs the main loop until `condition` holds. The deadline only keeps a failure from hanging. */
#define WAIT_UNTIL(condition)                                                           \
    for (gint64 deadline_ = g_get_monotonic_time() + G_TIME_SPAN_MINUTE; !(condition);) \
    test_wait_briefly(deadline_, #condition)

void test_wait_briefly(gint64 deadline, const char *condition);

void assert_contains(const char *text, const char *part);

/* A regular expression, in which ^ and $ match at each line. */
void assert_matches(const char *text, const char *pattern);
