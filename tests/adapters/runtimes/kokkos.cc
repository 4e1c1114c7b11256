#include <Kokkos_Core.hpp>
#include <Kokkos_Profiling_ProfileSection.hpp>

struct Unlabelled {
    void operator()(int) const
    {
    }
};

int main(int argc, char **argv)
{
    Kokkos::ScopeGuard guard(argc, argv);
    Kokkos::View<double *> a(Kokkos::view_alloc("a", Kokkos::WithoutInitializing), 1000),
        b(Kokkos::view_alloc("b", Kokkos::WithoutInitializing), 1000);
    Kokkos::Profiling::ProfilingSection section("section");
    double sum = 0;
#ifdef THROWS
    Kokkos::parallel_for("outer", 1, [](int) {
        Kokkos::Profiling::pushRegion("inner");
        Kokkos::Profiling::popRegion();
    });
    Kokkos::Profiling::pushRegion("risky");
    try {
        Kokkos::parallel_for("throws", 1, [](int) { throw 1; });
    } catch (int) {
    }
    Kokkos::Profiling::popRegion();
#endif
    for (int step = 0; step < 4; step++) {
        section.start();
        Kokkos::Profiling::pushRegion("step");
        Kokkos::parallel_for("fill", 1000, [=](int i) { a(i) = i; });
        Kokkos::deep_copy(b, a);
        Kokkos::parallel_reduce(
            "sum", 1000, [=](int i, double &part) { part += b(i); }, sum);
        Kokkos::parallel_scan("scan", 1000, [=](int i, double &part, bool) { part += b(i); });
        Kokkos::Profiling::popRegion();
        section.stop();
    }
    Kokkos::parallel_for(1, Unlabelled());
    Kokkos::Profiling::markEvent("done");
    Kokkos::Profiling::popRegion();
    printf("%.0f\n", sum);
}
