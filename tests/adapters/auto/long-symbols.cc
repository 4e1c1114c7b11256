/* Functions whose symbols have more than 1,024 bytes. */
#include <utility>

template <int> struct Field;
template <typename...> struct List;
template <int... numbers> List<Field<numbers>...> *fields(std::integer_sequence<int, numbers...>);
template <int count> using Fields = decltype(fields(std::make_integer_sequence<int, count>()));

/* Its name would have 2^depth parts. */
template <int depth> struct Tree {
    using Type = List<typename Tree<depth - 1>::Type, typename Tree<depth - 1>::Type>;
};
template <> struct Tree<0> {
    using Type = int;
};

namespace net
{
template <typename T, typename... More> Fields<100> wide(More &&...)
{
    return nullptr;
}
template <typename T, typename U> void doubling()
{
}
} // namespace net

int main()
{
    net::wide<Fields<101>>();
    net::wide<Fields<102>>();
    net::wide<List<Fields<800>, Tree<14>::Type>>();
    net::doubling<Fields<100>, Tree<20>::Type>();
}
