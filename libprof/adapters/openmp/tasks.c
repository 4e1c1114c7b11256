/* Gives each task a zone, since tasks run inside barriers and would otherwise count as waiting. The
 * runtime copies a task's data, so there is no room in it for us: instead, each task construct gets
 * a function of its own, which knows the real one. */
#include "adapters/openmp/constructs.h"
#include "adapters/openmp/regions.h"
#include "segment/code-address.h"

#define MAX_TASKS 256

typedef ProfOmpWord Word;
typedef Word (*Body)(Word, Word);

static struct {
    Body body;
    ProfSite_ *site;
} tasks[MAX_TASKS];

static __attribute__((noinline)) Word run_task(Word first, Word second, unsigned number)
{
    /* Under its region, since tasks that run inside one another would make ever more paths. */
    ProfSite_ *site = prof_load(tasks[number].site);
    ProfPath region = prof_omp_region_path();
    uint64_t token = region ? prof_adapter()->begin_under(site, region)
                            : prof_adapter()->begin(site->name, site);
    bool was_waiting = prof_omp_set_waiting(false);
    Word result = prof_load(tasks[number].body)(first, second);
    prof_omp_set_waiting(was_waiting);
    prof_adapter()->end(token);
    return result;
}

/* clang-format off */
#define SIXTEEN(each, x) \
    each(x##0) each(x##1) each(x##2) each(x##3) each(x##4) each(x##5) each(x##6) each(x##7) \
    each(x##8) each(x##9) each(x##a) each(x##b) each(x##c) each(x##d) each(x##e) each(x##f)
#define ALL(each) \
    SIXTEEN(each, 0x0) SIXTEEN(each, 0x1) SIXTEEN(each, 0x2) SIXTEEN(each, 0x3) \
    SIXTEEN(each, 0x4) SIXTEEN(each, 0x5) SIXTEEN(each, 0x6) SIXTEEN(each, 0x7) \
    SIXTEEN(each, 0x8) SIXTEEN(each, 0x9) SIXTEEN(each, 0xa) SIXTEEN(each, 0xb) \
    SIXTEEN(each, 0xc) SIXTEEN(each, 0xd) SIXTEEN(each, 0xe) SIXTEEN(each, 0xf)
#define DEFINE(number) static Word run_##number(Word a, Word b) { return run_task(a, b, number); }
#define LIST(number) run_##number,
ALL(DEFINE)
static const Body stand_ins[MAX_TASKS] = {ALL(LIST)};
/* clang-format on */

/* `body` is the place of the task's function among the arguments. */
static Word create_task(const char *symbol, Word *all, size_t body, const ProfOmpPlace *place)
{
    ProfOmpConstruct construct = prof_omp_construct_of(
        (ProfOmpCall){symbol, PROF_CONSTRUCT_TASK, (const void *)all[body], place, NULL, NULL});
    if (construct.site && construct.number < MAX_TASKS) {
        if (!prof_acquire(tasks[construct.number].site)) {
            prof_store(tasks[construct.number].body, (Body)all[body]);
            prof_publish(tasks[construct.number].site, construct.site);
        }
        all[body] = (Word)stand_ins[construct.number];
    } else if (construct.site) {
        prof_adapter()->count_loss(PROF_LOSS_MEMORY, NULL);
    }
    return construct.next(all[0], all[1], all[2], all[3], all[4], all[5], all[6], all[7], all[8],
                          all[9], all[10], 0);
}

#define PARAMETERS \
    Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, Word k

#define TASK(function, body, place)                                                            \
    PROF_INTERPOSED Word function(PARAMETERS);                                                 \
    Word function(PARAMETERS)                                                                  \
    {                                                                                          \
        return create_task(#function, (Word[]){a, b, c, d, e, f, g, h, i, j, k}, body, place); \
    }

TASK(GOMP_task, 0, NULL)
TASK(GOMP_taskloop, 0, NULL)
TASK(GOMP_taskloop_ull, 0, NULL)
TASK(__kmpc_omp_task_alloc, 5, (const ProfOmpPlace *)a)
