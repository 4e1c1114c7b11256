#include "support/program.h"

#include "core/discovery/programs.h"

#include <ftw.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

static GHashTable *scenarios;

void test_register_scenario(const char *name, void (*run)(void))
{
    if (!scenarios)
        scenarios = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_insert(scenarios, (gpointer)name, (gpointer)run);
}

void checkpoint(void)
{
    char byte;
    if (write(STDOUT_FILENO, "\n", 1) != 1 || read(STDIN_FILENO, &byte, 1) != 1)
        _exit(EXIT_FAILURE);
}

void test_init(int *argc, char ***argv)
{
    if (*argc == 3 && g_str_equal((*argv)[1], "--scenario")) {
        void (*run)(void) = (void (*)(void))g_hash_table_lookup(scenarios, (*argv)[2]);
        g_assert_nonnull(run);
        prctl(PR_SET_NAME, "main");
        dprintf(STDOUT_FILENO, "%d\n", getpid());
        run();
        exit(EXIT_SUCCESS);
    }

    g_auto(GStrv) variables = g_listenv();
    for (GStrv name = variables; *name; name++)
        if (g_str_has_prefix(*name, "PROF_") || g_str_has_suffix(*name, "_RANK") ||
            g_str_has_prefix(*name, "OCL_ICD_") || g_str_has_prefix(*name, "OPENCL_"))
            g_unsetenv(*name);
    static const char *const other_ranks[] = {"SLURM_PROCID", "PALS_RANKID", "PMI_ID", "RANK"};
    for (size_t i = 0; i < G_N_ELEMENTS(other_ranks); i++)
        g_unsetenv(other_ranks[i]);
    g_test_init(argc, argv, NULL);
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int type G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED)
{
    return remove(path);
}

/* Relative, so that it is set once, before any thread could be reading the environment. */
static void run_in_own_folder(gconstpointer test)
{
    g_autofree char *folder = g_dir_make_tmp("libprof-test-XXXXXX", NULL);
    g_assert_no_errno(g_chdir(folder));
    ((void (*)(void))test)();
    g_assert_no_errno(g_chdir("/"));
    g_assert_no_errno(nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS));
}

void test_add(const char *path, void (*test)(void))
{
    g_setenv("PROF_DIR", "segments", TRUE);
    g_test_add_data_func(path, (gconstpointer)test, run_in_own_folder);
}

static void die_with_the_test(gpointer unused G_GNUC_UNUSED)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

Program *program_start_command(const char *const *arguments, const char *settings)
{
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE |
                                  G_SUBPROCESS_FLAGS_STDERR_PIPE);
    g_subprocess_launcher_set_child_setup(launcher, die_with_the_test, NULL, NULL);
    g_subprocess_launcher_unsetenv(launcher, "G_MESSAGES_DEBUG");
    g_auto(GStrv) assignments = g_strsplit(settings ? settings : "", " ", -1);
    for (GStrv assignment = assignments; *assignment; assignment++) {
        g_auto(GStrv) parts = g_strsplit(*assignment, "=", 2);
        if (parts[0] && *parts[1])
            g_subprocess_launcher_setenv(launcher, parts[0], parts[1], TRUE);
        else if (parts[0])
            g_subprocess_launcher_unsetenv(launcher, parts[0]);
    }

    g_autoptr(GError) error = NULL;
    Program *program = g_rc_box_new0(Program);
    program->process = g_subprocess_launcher_spawnv(launcher, arguments, &error);
    g_assert_no_error(error);
    program->output = g_data_input_stream_new(g_subprocess_get_stdout_pipe(program->process));
    return program;
}

/* Meson sets this in a cross build. */
static const char *emulator(void)
{
    return g_getenv("MESON_EXE_WRAPPER");
}

bool test_is_emulated(void)
{
    return emulator() != NULL;
}

bool skip_if_emulated(const char *reason)
{
    if (test_is_emulated())
        g_test_skip(reason);
    return test_is_emulated();
}

int test_rounds(int usual, int emulated)
{
#if defined __SANITIZE_ADDRESS__ || defined __SANITIZE_THREAD__
    usual = MAX(usual / 4, emulated);
#endif
    return test_is_emulated() ? emulated : usual;
}

Program *program_start_built(const char *const *arguments, const char *settings)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (test_is_emulated()) {
        g_auto(GStrv) words = NULL;
        g_assert_true(g_shell_parse_argv(emulator(), NULL, &words, NULL));
        g_strv_builder_addv(builder, (const char **)words);
    }
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    return program_start_command((const char *const *)command, settings);
}

Program *program_start(const char *scenario, const char *settings)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    Program *program =
        program_start_built((const char *[]){self, "--scenario", scenario, NULL}, settings);
    g_autofree char *pid = g_data_input_stream_read_line(program->output, NULL, NULL, NULL);
    g_assert_nonnull(pid);
    program->pid = (int)g_ascii_strtoll(pid, NULL, 10);
    return program;
}

void program_free(Program *program)
{
    program_kill(program);
    g_object_unref(program->output);
    g_object_unref(program->process);
    g_rc_box_release(program);
}

void program_await_checkpoint(Program *program)
{
    g_autofree char *line = g_data_input_stream_read_line(program->output, NULL, NULL, NULL);
    if (!line)
        g_error("The scenario ended before its checkpoint: %s", program_finish(program));
}

void program_continue(Program *program)
{
    GOutputStream *input = g_subprocess_get_stdin_pipe(program->process);
    g_assert_cmpint(g_output_stream_write(input, "\n", 1, NULL, NULL), ==, 1);
}

void program_kill(Program *program)
{
    g_subprocess_force_exit(program->process);
    g_subprocess_wait(program->process, NULL, NULL);
}

char *program_finish(Program *program)
{
    g_autoptr(GDataInputStream) errors =
        g_data_input_stream_new(g_subprocess_get_stderr_pipe(program->process));
    char *text = g_data_input_stream_read_upto(errors, "", 1, NULL, NULL, NULL);
    g_autoptr(GError) error = NULL;
    if (!g_subprocess_wait_check(program->process, NULL, &error))
        g_error("%s: %s", error->message, text);
    return text ? text : g_strdup("");
}

void program_finish_quietly(Program *program)
{
    g_autofree char *errors = program_finish(program);
    g_assert_cmpstr(errors, ==, "");
}

void program_finish_with_one_line(Program *program, const char *cause)
{
    g_autofree char *errors = program_finish(program);
    assert_contains(errors, cause);
    g_assert_cmpstr(strchr(errors, '\n'), ==, "\n");
}

char *program_dup_segment_path(const Program *program)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *pid = g_strdup_printf("%d", program->pid);
    char *path = prof_lookup_resolve(pid, &error);
    g_assert_no_error(error);
    return path;
}

ProfSnapshot *program_read(const Program *program)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(paths, program_dup_segment_path(program));
    ProfSnapshot *snapshot = prof_load_sources(paths, NULL, &error);
    g_assert_no_error(error);
    return snapshot;
}

ProfSnapshot *record(const char *scenario, const char *settings)
{
    g_autofree char *all = g_strjoin(" ", "PROF_KEEP=1", settings, NULL);
    g_autoptr(Program) program = program_start(scenario, all);
    program_finish_quietly(program);
    return program_read(program);
}

ProfSnapshot *read_all_runs(void)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) paths = prof_programs_list_segments("segments");
    ProfSnapshot *snapshot = prof_load_sources(paths, NULL, &error);
    g_assert_no_error(error);
    return snapshot;
}

char *with_layer(const char *settings)
{
    /* Settings are split at spaces, which the build folder's path may have. */
    g_autoptr(GFile) link = g_file_new_for_path("layer.so");
    g_file_make_symbolic_link(link, g_getenv("TEST_LAYER"), NULL, NULL);
    return g_strjoin(" ", "OPENCL_LAYERS=./layer.so", settings, NULL);
}

ProfSnapshot *record_with_layer(const char *scenario, const char *settings)
{
    g_autofree char *all = with_layer(settings);
    return record(scenario, all);
}

void test_wait_briefly(gint64 deadline, const char *condition)
{
    if (g_get_monotonic_time() > deadline)
        g_error("Gave up waiting until %s", condition);
    if (!g_main_context_iteration(NULL, FALSE))
        g_usleep(2000);
}

void assert_matches(const char *text, const char *pattern)
{
    if (!g_regex_match_simple(pattern, text, G_REGEX_MULTILINE, 0))
        g_error("“%s” does not match “%s”", text, pattern);
}

void assert_contains(const char *text, const char *part)
{
    if (!text || !strstr(text, part))
        g_error("“%s” is not in “%s”", part, text);
}
