/* Functions of every sort. names.txt has the paths that gcc and clang should both give them. */
#include <prof.h>
#include <string>
#include <string_view>
#include <vector>

/* clang-format off */
#define TIMED { PROF_FUNCTION(); }
struct Parser { void run() TIMED };
struct Solver { void run() TIMED };
template <class T> void step(T) TIMED
void put(int) TIMED
void put(double) TIMED
namespace { struct Hidden { static void call() TIMED }; }
namespace ns {
template <class T, int N> struct Box {
    typedef long Index;
    Box() TIMED
    ~Box() TIMED
    template <class U> static std::vector<U> make(U, Index, size_t) { PROF_FUNCTION(); return {}; }
    void get() TIMED
    void get() const TIMED
    operator T() const { PROF_FUNCTION(); return 0; }
    void operator<(int) TIMED
    void operator()(int) && TIMED
    void each() { [] TIMED(); }
};
}
void (*returns_a_function(int))(double) { PROF_FUNCTION(); return nullptr; }
template <class... T> auto pack(T...) -> decltype(sizeof...(T) + 1) { PROF_FUNCTION(); return 0; }
void ends_early() { PROF_FUNCTION(); PROF_END("ends_early"); PROF_SCOPE("after"); }
struct Early { static void stop() { PROF_FUNCTION(); PROF_END("stop"); PROF_SCOPE("later"); } };
void thrower(const std::string &name) { PROF_SCOPE_TEXT(name + "!"); throw 1; }

int main()
{
    Parser().run(); Solver().run(); Solver().run();
    step('x'); step(1.0); put(1); put(1.0); Hidden::call();
    {
        ns::Box<int, 3> box;
        box.make('x', 0, 0); box.get(); static_cast<const ns::Box<int, 3> &>(box).get();
        put(int(box)); box < 1; std::move(box)(1); box.each();
    }
    returns_a_function(1); pack(1, 'x'); ends_early(); Early::stop();
    auto first = [] TIMED; auto second = [] TIMED; first(); second(); second();
    auto generic = [](auto) mutable TIMED; generic(1);
    struct Local { void f() TIMED }; Local().f();
    for (int i = 0; i < 3; i++)
        try { thrower("job"); } catch (int) {}
    { PROF_SCOPE_TEXT(std::string_view("a view").substr(2, 3)); }
    { char buffer[] = "buffer"; PROF_SCOPE_TEXT(buffer); }
    { PROF_SCOPE_TEXT(std::string_view()); }
    prof_pause(); Early::stop(); prof_resume();

    prof_describe("run", "any"); prof_describe("Solver::run", "the solver's");
    ProfStats both, one;
    return prof_query("run", NULL, &both, sizeof both) || both.count != 3 ||
           prof_query("Parser::run", NULL, &one, sizeof one) || one.count != 1;
}
/* clang-format on */
