/* C++ names, an exception, and a zone of the program's own among the functions. */
#include <prof.h>

namespace geometry
{
struct Vector {
    int operator()(int) const
    {
        return 0;
    }
};
static void scale(int)
{
}
static void scale(double)
{
}
template <typename T> Vector make(T)
{
    return {};
}
template <typename T> struct Box {
    __attribute__((abi_tag("cxx11"))) static void put(T)
    {
    }
};
} // namespace geometry

namespace
{
void fail()
{
    PROF_SCOPE("own");
    throw 1;
}
} // namespace

template <typename T> struct a_template_with_a_rather_long_name;
template <int depth, typename T>
struct Long : Long<depth - 1, a_template_with_a_rather_long_name<T>> {
};
template <typename T> struct Long<0, T> {
    static void run()
    {
    }
};

int main()
{
    geometry::scale(1);
    geometry::scale(1.0);
    geometry::make('x')(1);
    geometry::Box<int>::put(1);
    try {
        fail();
    } catch (int) {
    }
    Long<40, int>::run();
    Long<40, long>::run();
}
