/* A pool's tasks, each filed under the zone that submitted it. */
#include <atomic>
#include <prof.h>
#include <thread>
#include <unistd.h>
#include <vector>

struct Task {
    ProfPath origin;
    unsigned cost;
};

static std::vector<Task> tasks;
static std::atomic<size_t> next;

static void work()
{
    prof_thread_name("worker");
    for (size_t i; (i = next++) < tasks.size();) {
        PROF_SCOPE_UNDER(tasks[i].origin, "task");
        usleep(tasks[i].cost);
    }
}

static void submit(const char *stage, unsigned cost)
{
    PROF_SCOPE_TEXT(stage);
    tasks.insert(tasks.end(), 20, {prof_path(), cost});
}

int main()
{
    submit("decode", 500);
    submit("resize", 2000);
    std::thread first(work), second(work);
    first.join();
    second.join();
}
