/* Segments that were damaged, or made to mislead. tests/fuzz looks for more. */
#include "core/formats/export.h"
#include "core/session/session.h"
#include "segment/buckets.h"
#include "snapshot/read/read-segment.h"
#include "support/inspect.h"
#include "support/program.h"
#include "support/work.h"

#include <fcntl.h>
#include <prof.h>
#include <pty.h>
#include <sys/mman.h>
#include <unistd.h>

#define NAMES 1000
#define SPARE_BYTES (sizeof(ProfSegText) + PROF_MAX_TEXT)

SCENARIO(many_names)
{
    record_names(NAMES);
}

static char *record_file(void)
{
    g_autoptr(Program) program = program_start("many_names", "PROF_KEEP=1");
    program_finish_quietly(program);
    return program_dup_segment_path(program);
}

static ProfSnapshot *read_view(ProfSegmentView *view)
{
    ProfSnapshot *snapshot = prof_snapshot_new();
    g_assert_cmpint(prof_snapshot_add_segment(snapshot, view), ==, 0);
    assert_consistent(snapshot);
    return snapshot;
}

static void test_a_file_cut_while_mapped_is_flagged(void)
{
    static const off_t sizes[] = {0, 100, 4096, 70000};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(sizes); i++) {
        g_autofree char *path = record_file();
        g_auto(ProfSegmentView) view;
        g_assert_true(prof_segment_open(&view, path, NULL));
        if (i % 2)
            prof_segment_view_close_file(&view);
        g_assert_no_errno(truncate(path, sizes[i / 2]));

        g_autoptr(ProfSnapshot) snapshot = read_view(&view);
        assert_losses(snapshot, "1 segment damaged");
        for (const ProfNode *node = snapshot->tracks->top->first_child; node;
             node = prof_node_next(node))
            g_assert_true(node->figures->inexact);
        if (sizes[i / 2] != 100)
            g_assert_cmpstr(snapshot->runs->program, ==, "test-hostile");
    }
}

static uint64_t count_damage(ProfSession *session)
{
    const ProfViewModel *model = prof_session_get_model(session);
    return model ? count_losses(model->whole->snapshot, PROF_LOSS_DAMAGED) : UINT64_MAX;
}

SCENARIO(waits)
{
    record_names(NAMES);
    checkpoint();
}

static void test_a_viewers_threads_survive_a_cut(void)
{
    g_autoptr(Program) program = program_start("waits", NULL);
    program_await_checkpoint(program);
    g_autofree char *path = program_dup_segment_path(program);
    g_autoptr(ProfSession) session = prof_session_attach(path, NULL);
    WAIT_UNTIL(count_damage(session) == 0);
    g_assert_no_errno(truncate(path, 0));
    WAIT_UNTIL(prof_session_has_lost_its_run(session));
    g_assert_cmpuint(count_calls(prof_session_get_model(session)->by_path, NULL), ==, NAMES);
}

SCENARIO(has_a_bus_error_of_its_own)
{
    record_names(1);
    prof_snapshot_free(read_all_runs());
    volatile char *empty = mmap(NULL, 1, PROT_READ, MAP_SHARED, memfd_create("empty", 0), 0);
    exit(*empty);
}

static void test_other_bus_errors_are_not_hidden(void)
{
    g_autoptr(Program) program = program_start("has_a_bus_error_of_its_own", NULL);
    g_assert_false(g_subprocess_wait_check(program->process, NULL, NULL));
}

typedef struct {
    char *base;
    gsize size;
    void *spare; /* SPARE_BYTES that no record uses */
    ProfSegTrack *track;
    ProfSegNode *nodes[NAMES];
} Forgery;

static void forgery_clear(Forgery *forgery)
{
    g_free(forgery->base);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Forgery, forgery_clear)

static Forgery start_forgery(void)
{
    Forgery forgery;
    g_autofree char *path = record_file();
    g_assert_true(g_file_get_contents(path, &forgery.base, &forgery.size, NULL));
    /* The program may have filled its file to the end. */
    forgery.base = g_realloc(forgery.base, forgery.size + SPARE_BYTES);
    forgery.spare = memset(forgery.base + forgery.size, 0, SPARE_BYTES);
    forgery.size += SPARE_BYTES;
    forgery.track = (ProfSegTrack *)(forgery.base + ((ProfSegHeader *)forgery.base)->first_track);
    ProfSegNode *node = (ProfSegNode *)(forgery.base + forgery.track->root);
    for (int i = 0; i < NAMES; i++)
        forgery.nodes[i] = node = (ProfSegNode *)(forgery.base + node->next);
    return forgery;
}

static ProfRef ref_of(const Forgery *forgery, const void *record)
{
    return (ProfRef)((const char *)record - forgery->base);
}

static ProfSnapshot *read_forgery(const Forgery *forgery)
{
    g_assert_true(
        g_file_set_contents("forged.profseg", forgery->base, (gssize)forgery->size, NULL));
    g_auto(ProfSegmentView) view;
    g_assert_true(prof_segment_open(&view, "forged.profseg", NULL));
    return read_view(&view);
}

static void test_cycles_and_wild_offsets_leave_the_rest_readable(void)
{
    g_auto(Forgery) forgery = start_forgery();
    ProfSegNode **nodes = forgery.nodes;
    forgery.track->next = ref_of(&forgery, forgery.track);
    nodes[NAMES - 1]->next = ref_of(&forgery, nodes[0]);
    nodes[1]->parent = ref_of(&forgery, nodes[1]);
    nodes[2]->parent = ref_of(&forgery, nodes[3]);
    nodes[3]->parent = ref_of(&forgery, nodes[2]);
    nodes[4]->parent = UINT32_MAX - 127;
    nodes[5]->name_key = UINT32_MAX;
    nodes[6]->iterations = ref_of(&forgery, nodes[6]);
    g_autoptr(ProfSnapshot) snapshot = read_forgery(&forgery);
    assert_losses(snapshot, "1 segment damaged");
    g_assert_cmpuint(count_calls(snapshot->tracks, NULL), ==, NAMES - 4);
}

static void test_figures_that_contradict_each_other_are_not_exact(void)
{
    g_auto(Forgery) forgery = start_forgery();
    ProfSegNode **nodes = forgery.nodes;
    nodes[0]->sequence = UINT64_MAX - 1;
    nodes[1]->total = UINT64_MAX;
    nodes[2]->min = UINT64_MAX;
    nodes[3]->sequence = 3;
    nodes[4]->squares_high = UINT64_MAX;
    size_t row = prof_bucket_row(nodes[5]->min, PROF_PRECISION_ZONE);
    g_assert_cmpuint(nodes[5]->rows[row], !=, 0);
    *(uint32_t *)(forgery.base + prof_bucket_offset(nodes[5]->rows[row], nodes[5]->min >> row)) =
        UINT32_MAX;
    g_autoptr(ProfSnapshot) snapshot = read_forgery(&forgery);
    const ProfNode *node = snapshot->tracks->top->first_child->first_child;
    for (int i = 0; i < NAMES; i++, node = node->next_sibling)
        g_assert_cmpint(node->figures->inexact, ==, i <= 5);
}

/* Every span claims the deepest path there is, with the longest names. */
static void test_a_small_file_cannot_ask_for_endless_work(void)
{
    g_auto(Forgery) forgery = start_forgery();
    ProfSegNode **nodes = forgery.nodes;
    ProfSegText *text = forgery.spare;
    text->length = PROF_MAX_TEXT;
    memset(text->bytes, 'x', PROF_MAX_TEXT);
    for (int i = 0; i < NAMES; i++) {
        bool is_span = i < NAMES - PROF_MAX_DEPTH;
        nodes[i]->kind = is_span ? PROF_KIND_SPAN : PROF_KIND_ZONE;
        if (!is_span)
            nodes[i]->name_key = ref_of(&forgery, text);
        if (i != NAMES - PROF_MAX_DEPTH)
            nodes[i]->parent = ref_of(&forgery, nodes[is_span ? NAMES - 1 : i - 1]);
    }
    g_autoptr(ProfSnapshot) snapshot = read_forgery(&forgery);
    assert_losses(snapshot, "1 segment damaged");
    g_assert_cmpuint(count_calls(snapshot->tracks, NULL), <, PROF_MAX_DEPTH + 50);
}

#define STEERING "\033]0;title\a\033[2J\302\233\342\200\256\r\n"

static uint64_t read_zero(void *unused G_GNUC_UNUSED)
{
    return 0;
}

SCENARIO(steers_terminals)
{
    prof_thread_name(STEERING);
    prof_instrument_add(STEERING, STEERING, read_zero, NULL);
    prof_describe(STEERING, STEERING);
    PROF_SCOPE(STEERING);
    prof_note(STEERING);
    prof_counter(STEERING, 1);
    prof_end("stray" STEERING);
}

static void test_no_format_lets_a_name_steer_a_terminal(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("steers_terminals", NULL);
    g_setenv("NO_COLOR", "1", TRUE);
    static const char *const formats[] = {"csv", "tree", "table", "folded"};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        int screen, terminal;
        g_assert_no_errno(openpty(&screen, &terminal, NULL, NULL, NULL));
        g_assert_true(prof_export_save(&(ProfExport){.snapshot = snapshot},
                                       prof_format_by_name(formats[i], NULL), ttyname(terminal),
                                       NULL));
        close(terminal);
        char shown[8192] = "";
        size_t length = 0;
        for (ssize_t more; (more = read(screen, shown + length, sizeof shown - 1 - length)) > 0;)
            length += (size_t)more;
        close(screen);
        assert_contains(shown, "title\\x07\\x1B[2J\\u009B\\u202E");
        g_assert_null(strpbrk(shown, "\033\a\233\256"));
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/hostile/a-file-cut-while-mapped-is-flagged",
             test_a_file_cut_while_mapped_is_flagged);
    test_add("/hostile/a-viewers-threads-survive-a-cut", test_a_viewers_threads_survive_a_cut);
    test_add("/hostile/other-bus-errors-are-not-hidden", test_other_bus_errors_are_not_hidden);
    test_add("/hostile/cycles-and-wild-offsets-leave-the-rest-readable",
             test_cycles_and_wild_offsets_leave_the_rest_readable);
    test_add("/hostile/figures-that-contradict-each-other-are-not-exact",
             test_figures_that_contradict_each_other_are_not_exact);
    test_add("/hostile/a-small-file-cannot-ask-for-endless-work",
             test_a_small_file_cannot_ask_for_endless_work);
    test_add("/hostile/no-format-lets-a-name-steer-a-terminal",
             test_no_format_lets_a_name_steer_a_terminal);
    return g_test_run();
}
