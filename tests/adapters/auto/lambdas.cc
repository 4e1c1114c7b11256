/* Lambdas and unnamed types. -DUNRELATED adds others, before them, that are never called. */
#ifdef UNRELATED
#define TWICE(code) code code
int unrelated()
{
    struct {
        int put()
        {
            return 0;
        }
    } local;
    return TWICE(TWICE(TWICE([] { return 1; }() +))) local.put();
}
#endif

static struct {
    int get()
    {
        return 0;
    }
} global;

template <typename F> int apply(const F &function)
{
    return function(0);
}

template <typename T> struct a_template_with_a_rather_long_name;
template <int depth, typename T>
struct Long : Long<depth - 1, a_template_with_a_rather_long_name<T>> {
};
template <typename T> struct Long<0, T> {
    static void run()
    {
    }
};

struct Box {
    bool operator<(Box) const;
};

bool Box::operator<(Box) const
{
    return [] { return false; }();
}

static int first()
{
    return [] { return 0; }();
}

int main()
{
    struct {
        int get()
        {
            return 0;
        }
    } local;
    auto plain = [] { return 0; };
    int sum = global.get();
    sum += first();
    sum += Box() < Box();
    sum += local.get();
    sum += plain();
    sum += apply([](int value) { return value; });
    Long<40, decltype(plain)>::run();
    return sum;
}
