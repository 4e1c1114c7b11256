/* C++20 coroutines that tell libprof of every suspension. Build it with -std=c++20. */
#include <coroutine>
#include <prof.h>
#include <thread>
#include <unistd.h>
#include <utility>
#include <vector>

template <typename Awaiter> struct Profiled {
    Awaiter inner;
    const void *fiber;

    ~Profiled()
    {
        prof_fiber_switch(fiber); /* so that its scopes end if it is destroyed while suspended */
    }
    bool await_ready()
    {
        return inner.await_ready();
    }
    template <typename Handle> auto await_suspend(Handle handle)
    {
        prof_fiber_switch(nullptr); /* first: another thread may resume it at once */
        return inner.await_suspend(handle);
    }
    decltype(auto) await_resume()
    {
        prof_fiber_switch(fiber);
        return inner.await_resume();
    }
};

struct Task {
    struct promise_type {
        ~promise_type()
        {
            prof_fiber_end(this);
        }
        template <typename Awaiter> Profiled<Awaiter> await_transform(Awaiter &&awaiter)
        {
            return {std::forward<Awaiter>(awaiter), this};
        }
        Profiled<std::suspend_never> initial_suspend()
        {
            return {{}, this};
        }
        std::suspend_never final_suspend() noexcept
        {
            prof_fiber_end(this);
            return {};
        }
        Task get_return_object()
        {
            return {};
        }
        void return_void()
        {
        }
        void unhandled_exception()
        {
            std::terminate();
        }
    };
};

static std::vector<std::jthread> threads;

struct Reply : std::suspend_always {
    void await_suspend(std::coroutine_handle<> handle)
    {
        threads.emplace_back([handle] {
            usleep(5000);
            handle.resume();
        });
    }
};

static Task request()
{
    PROF_SCOPE("request");
    co_await Reply();
    PROF_SCOPE("parse");
    usleep(1000);
}

struct Never : std::suspend_always {
    std::coroutine_handle<> *waiting;

    void await_suspend(std::coroutine_handle<> handle)
    {
        *waiting = handle;
    }
};

static Task cancelled(std::coroutine_handle<> *waiting)
{
    PROF_SCOPE("cancelled");
    Never never = {{}, waiting};
    co_await std::move(never);
}

int main()
{
    for (int i = 0; i < 8; i++)
        request();
    threads.clear();
    for (int i = 0; i < 3; i++) {
        std::coroutine_handle<> waiting;
        cancelled(&waiting);
        waiting.destroy();
    }
}
