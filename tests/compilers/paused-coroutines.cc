/* During a pause, 700 scopes begin here and end on another thread: "each" in turn, or "all" once
 * they have all begun. Ten zones follow the pause. */
#include <coroutine>
#include <prof.h>
#include <string>
#include <thread>
#include <vector>

static std::vector<std::coroutine_handle<>> waiting;

struct Task {
    struct promise_type {
        Task get_return_object()
        {
            return {};
        }
        std::suspend_never initial_suspend()
        {
            return {};
        }
        std::suspend_never final_suspend() noexcept
        {
            return {};
        }
        void return_void()
        {
        }
        void unhandled_exception()
        {
        }
    };
};

struct Wait : std::suspend_always {
    void await_suspend(std::coroutine_handle<> handle)
    {
        waiting.push_back(handle);
    }
};

static Task handler()
{
    PROF_SCOPE("handler");
    co_await Wait();
}

static void resume_elsewhere()
{
    std::thread([] {
        for (auto handle : waiting)
            handle.resume();
    }).join();
    waiting.clear();
}

int main(int, char **arguments)
{
    prof_pause();
    for (int i = 0; i < 700; i++) {
        handler();
        if (std::string(arguments[1]) == "each")
            resume_elsewhere();
    }
    resume_elsewhere();
    prof_resume();
    for (int i = 0; i < 10; i++) {
        PROF_SCOPE("later");
    }
}
