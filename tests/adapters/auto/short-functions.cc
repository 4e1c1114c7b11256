/* One function that is worth timing, and some that are too short. */
#include <algorithm>

static volatile int sink;

namespace net
{
template <class A, class B> struct Pair {
    __attribute__((noinline)) void touch()
    {
        sink = 1;
    }
    __attribute__((noinline)) int operator*() const
    {
        return sink;
    }
};

template <class T> __attribute__((noinline)) T twice(T value)
{
    return 2 * value;
}
} // namespace net

__attribute__((noinline)) void work()
{
    net::Pair<int, char> pair;
    for (int i = 0; i < 20000; i++) {
        pair.touch();
        sink = std::max(*pair, net::twice(i));
    }
}

int main()
{
    work();
}
