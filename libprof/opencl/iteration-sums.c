#include "opencl/iteration-sums.h"

#include "base/hash.h"

#include <string.h>

#define CHAINS 8192
#define NO_ITERATION UINT64_MAX

/* One series' sum in one iteration. An entry whose `series` is 0 stands for the iteration itself,
 * and heads the list of its sums. */
typedef struct Sum {
    uint64_t iteration;
    ProfRef series;
    uint32_t generation;
    const ProfDeviceTrack *device;
    uint64_t began, ns;
    uint64_t commands; /* in the sum; for an iteration, those that keep it open */
    struct Sum *hash_next;
    struct Sum *next;         /* in its iteration, or in free_list */
    struct Sum *next_unended; /* for an iteration */
} Sum;

static Sum *chains[CHAINS];
static Sum *free_list, *unended;
static uint64_t first_unended;
static bool is_in_use;

static Sum **find_link(uint64_t iteration, ProfRef series)
{
    Sum **link = &chains[(prof_hash_word(iteration << 32, series) >> 32) % CHAINS];
    while (*link && ((*link)->iteration != iteration || (*link)->series != series))
        link = &(*link)->hash_next;
    return link;
}

/* Puts a new entry at `link`. NULL if there is no room. */
static Sum *insert(Sum **link, uint64_t iteration, ProfRef series)
{
    Sum *sum = free_list ? free_list : prof_private_allocate(sizeof *sum);
    if (!sum)
        return NULL;
    free_list = sum->next;
    *sum = (Sum){.iteration = iteration, .series = series};
    is_in_use = true;
    return *link = sum;
}

static void close_if_complete(Sum *iteration)
{
    if (iteration->commands > 0 || iteration->iteration >= first_unended)
        return;
    for (Sum *sum = iteration, *next; sum; sum = next) {
        if (sum->series && sum->commands > 0)
            prof_private_add_iteration(sum->device, sum->series, sum->generation, sum->began,
                                       sum->ns);
        *find_link(sum->iteration, sum->series) = sum->hash_next;
        next = sum->next;
        sum->next = free_list;
        free_list = sum;
    }
}

void prof_iteration_sums_hold(ProfCommandRecord *command)
{
    if (command->iteration < first_unended)
        command->iteration = first_unended;
    Sum **link = find_link(command->iteration, 0), *iteration = *link;
    if (!iteration && (iteration = insert(link, command->iteration, 0))) {
        iteration->next_unended = unended;
        unended = iteration;
    }
    if (iteration)
        iteration->commands++;
    else
        command->iteration = NO_ITERATION;
}

void prof_iteration_sums_release(const ProfCommandRecord *command)
{
    Sum *iteration = *find_link(command->iteration, 0);
    if (iteration) {
        iteration->commands--;
        close_if_complete(iteration);
    }
}

/* NULL if the command's iteration is closed, or there is no room. */
static Sum *obtain_sum(const ProfCommandRecord *command)
{
    Sum **link = find_link(command->iteration, command->series), *sum = *link;
    Sum *iteration = sum ? NULL : *find_link(command->iteration, 0);
    if (iteration && (sum = insert(link, command->iteration, command->series))) {
        sum->device = command->track;
        sum->next = iteration->next;
        iteration->next = sum;
    }
    if (sum && sum->generation != command->generation) {
        sum->generation = command->generation;
        sum->ns = sum->commands = 0;
    }
    return sum;
}

static void change(const ProfCommandRecord *command, int sign)
{
    if (!command->series || command->generation != prof_private_generation())
        return;
    Sum *sum = obtain_sum(command);
    if (sum) {
        if (sum->commands == 0 || command->begin < sum->began)
            sum->began = command->begin;
        sum->ns += (uint64_t)sign * command->values[PROF_VALUE_TIME];
        sum->commands += (uint64_t)sign;
    } else {
        prof_private_doubt_iterations(command->series);
    }
}

void prof_iteration_sums_add(const ProfCommandRecord *command)
{
    change(command, 1);
}

void prof_iteration_sums_subtract(const ProfCommandRecord *command)
{
    change(command, -1);
}

void prof_iteration_sums_end_before(uint64_t iteration)
{
    if (iteration == first_unended)
        return;
    first_unended = iteration;
    for (Sum **link = &unended, *each; (each = *link);) {
        if (each->iteration < iteration) {
            *link = each->next_unended;
            close_if_complete(each);
        } else {
            link = &each->next_unended;
        }
    }
}

void prof_iteration_sums_forget(void)
{
    if (is_in_use)
        memset(chains, 0, sizeof chains);
    free_list = unended = NULL;
    first_unended = 0;
}
