/* Member functions, templates, lambdas and names that are made at run time. */
#include <prof.h>
#include <string>
#include <unistd.h>

struct Solver {
    template <typename Real> void step(Real)
    {
        PROF_FUNCTION(); /* Solver::step<float>, Solver::step<double> */
        usleep(100 * sizeof(Real));
    }
};

int main()
{
    auto solve = [](const std::string &mesh) {
        PROF_FUNCTION(); /* main::lambda@17 */
        PROF_SCOPE_TEXT("mesh " + mesh);
        Solver().step(1.0F);
        Solver().step(1.0);
    };
    solve("wing");
    solve("tail");
}
