/* Random programs, run on threads that take turns, must give what the model gives. */
#include "record/model.h"
#include "segment/ticks.h"
#include "support/inspect.h"
#include "support/program.h"

#include <prof.h>
#include <pthread.h>
#include <semaphore.h>

#define SEEDS test_rounds(40, 10)
#define TURNS 150
#define LONGEST_TURN 600
#define DEEPEST 7

/* What the macros make, so that a program can choose among them as it runs. */
static ProfSite_ sites[] = {{1, 0, "a", NULL, 0}, {1, 0, "b", NULL, 0}, {1, 0, "c", NULL, 0}};

typedef struct {
    pthread_t thread;
    sem_t has_turn;
    ModelThread *model;
    ModelThread *fiber; /* (nullable) the one that it is running */
    bool is_running;
} Player;

static Model model;
static GRand *dice;
static sem_t turn_is_over;
static uint64_t recent_tokens[8]; /* any thread's, ended or not */
static Player players[MODEL_THREADS];
static bool has_tasks; /* the program also uses paths and fibers */
static struct {
    ProfPath path;
    char *in_model;
} recent_paths[4];

static int roll(int sides)
{
    return g_rand_int_range(dice, 0, sides);
}

static int64_t now(void)
{
#if defined(__aarch64__)
    /* qemu's counter moves in whole microseconds, so no finer clock can bracket its readings. */
    if (test_is_emulated() && !g_getenv("PROF_CLOCK")) {
        uint64_t hertz;
        __asm__("mrs %0, cntfrq_el0" : "=r"(hertz));
        return (int64_t)((ProfU128)prof_read_counter() * PROF_NS_PER_SECOND / hertz);
    }
#endif
    return (int64_t)prof_read_clock(CLOCK_MONOTONIC);
}

static Moment since(int64_t before)
{
    return (Moment){before, now()};
}

static void begin(ModelThread *thread, ProfSite_ *site)
{
    bool is_macro = roll(2);
    uint64_t token = 0;
    int64_t before = now();
    int number = has_tasks && roll(5) == 0 ? roll(G_N_ELEMENTS(recent_paths)) : -1;
    const char *under = number >= 0 ? recent_paths[number].in_model : NULL;
    if (under)
        token = prof_site_begin_under_(site, recent_paths[number].path);
    else if (is_macro)
        token = prof_site_begin_(site);
    else
        prof_begin(site->name);
    model_begin(&model, thread, under, site->name, token, since(before));
    recent_tokens[roll(G_N_ELEMENTS(recent_tokens))] = token;
}

static void end(ModelThread *thread, ProfSite_ *site, uint64_t token)
{
    int way = roll(token ? 4 : 3);
    int64_t before = now();
    if (way == 3) {
        prof_token_end_(token);
        model_end_token(&model, thread, token, since(before));
        return;
    }
    if (way == 2)
        prof_site_end_(site);
    else
        prof_end(way ? site->name : NULL);
    model_end_named(&model, thread, way ? site->name : NULL, since(before));
}

static void act_on_the_process(void)
{
    int choice = roll(8);
    int64_t before = now();
    if (choice == 0) {
        prof_reset();
        model_reset(&model, since(before));
    } else if (choice == 1) {
        prof_pause();
        model.is_paused = true;
    } else {
        prof_resume();
        model.is_paused = false;
    }
}

/* Ending such a scope has tests of its own. */
static bool is_open_on_another_thread(const ModelThread *thread, uint64_t token)
{
    for (const Player *each = players; each < players + MODEL_THREADS; each++)
        for (const ModelThread *stack = each->model; stack;
             stack = stack == each->model ? each->fiber : NULL)
            for (guint i = 0; stack != thread && i < stack->open->len; i++)
                if (g_array_index(stack->open, ModelZone, i).token == token)
                    return true;
    return false;
}

static void take_a_path(const ModelThread *thread)
{
    /* Paths that build on each other would reach the limit on depth. */
    if (strlen(model_open_path(thread)) > 40)
        return;
    int number = roll(G_N_ELEMENTS(recent_paths));
    g_free(recent_paths[number].in_model);
    recent_paths[number].in_model = g_strdup(model_open_path(thread));
    recent_paths[number].path = prof_path();
}

static void switch_or_end_a_fiber(Player *player)
{
    ModelThread *fiber = roll(3) ? &model.fibers[roll(MODEL_FIBERS)] : NULL;
    for (const Player *other = players; other < players + MODEL_THREADS; other++)
        if (fiber && other != player && other->fiber == fiber)
            return;
    if (!fiber || roll(8)) {
        prof_fiber_switch(player->fiber = fiber);
        return;
    }
    int64_t before = now();
    prof_fiber_end(fiber);
    model_end_thread(&model, fiber, since(before));
    player->fiber = player->fiber == fiber ? NULL : player->fiber;
}

static void take_a_step(Player *player)
{
    ModelThread *thread = player->fiber ? player->fiber : player->model;
    ProfSite_ *site = &sites[roll(4) ? 0 : roll(G_N_ELEMENTS(sites))];
    guint depth = thread->open->len;
    int choice = roll(1000);
    if (choice < 4) {
        act_on_the_process();
    } else if (choice < 30) {
        uint64_t ns = (uint64_t)g_rand_int(dice) << 8 >> roll(41);
        prof_record(site->name, ns);
        model_record(&model, thread, site->name, ns);
    } else if (choice < 50) {
        prof_items((uint64_t)choice);
        model_items(&model, thread, (uint64_t)choice);
    } else if (choice < 80) {
        uint64_t token = recent_tokens[roll(G_N_ELEMENTS(recent_tokens))];
        end(thread, site, is_open_on_another_thread(thread, token) ? 0 : token);
    } else if (has_tasks && choice < 100) {
        take_a_path(thread);
    } else if (has_tasks && choice < 130) {
        switch_or_end_a_fiber(player);
    } else if (roll(DEEPEST) >= (int)depth) {
        begin(thread, site);
    } else {
        const ModelZone *innermost = &g_array_index(thread->open, ModelZone, depth - 1);
        end(thread, &sites[*innermost->name - 'a'], innermost->token);
    }
}

static void *play(void *data)
{
    Player *player = data;
    prof_thread_name(player->model->name);
    while (player->is_running) {
        for (int steps = roll(LONGEST_TURN); steps > 0; steps--)
            take_a_step(player);
        sem_post(&turn_is_over);
        sem_wait(&player->has_turn);
    }
    return NULL;
}

static void stop(Player *player)
{
    int64_t before = now();
    player->is_running = false;
    sem_post(&player->has_turn);
    pthread_join(player->thread, NULL);
    player->fiber = NULL;
    model_end_thread(&model, player->model, since(before));
}

static void take_a_turn(Player *player)
{
    if (!player->is_running) {
        player->is_running = true;
        pthread_create(&player->thread, NULL, play, player);
        sem_wait(&turn_is_over);
    } else if (roll(10)) {
        sem_post(&player->has_turn);
        sem_wait(&turn_is_over);
    } else {
        stop(player);
    }
}

SCENARIO(random_program)
{
    dice = g_rand_new_with_seed((guint32)g_ascii_strtoull(g_getenv("SEED"), NULL, 10));
    has_tasks = g_getenv("TASKS") != NULL;
    model_init(&model, has_tasks);
    sem_init(&turn_is_over, 0, 0);
    for (int i = 0; i < MODEL_THREADS; i++) {
        players[i].model = &model.threads[i];
        sem_init(&players[i].has_turn, 0, 0);
    }
    for (int turn = 0; turn < TURNS; turn++) {
        take_a_turn(&players[roll(MODEL_THREADS)]);
        if (roll(3) == 0) {
            g_autoptr(ProfSnapshot) snapshot = program_read(&(Program){.pid = getpid()});
            assert_matches_model(snapshot, &model);
        }
    }

    for (Player *player = players; player < players + MODEL_THREADS; player++)
        if (player->is_running)
            stop(player);
    prof_thread_name("worker");
    for (ModelThread *fiber = model.fibers; fiber < model.fibers + MODEL_FIBERS; fiber++) {
        int64_t before = now();
        prof_fiber_end(fiber);
        model_end_thread(&model, fiber, since(before));
    }
    g_autoptr(ProfSnapshot) snapshot = program_read(&(Program){.pid = getpid()});
    assert_matches_model(snapshot, &model);
    assert_time_adds_up(snapshot, &model);
}

static void test_random_programs_match_the_model(void)
{
    static const char *const settings[] = {"", "PROF_RING=4K", "", "PROF_CLOCK=monotonic",
                                           "PROF_INSTRUMENTS=page_faults"};
    for (int seed = 0; seed < SEEDS; seed++) {
        g_autofree char *all = g_strdup_printf("SEED=%d TASKS=%s %s", seed, seed % 2 ? "1" : "",
                                               settings[seed % G_N_ELEMENTS(settings)]);
        g_test_message("%s", all);
        g_autoptr(Program) program = program_start("random_program", all);
        program_finish_quietly(program);
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/model/random-programs-match-the-model", test_random_programs_match_the_model);
    return g_test_run();
}
