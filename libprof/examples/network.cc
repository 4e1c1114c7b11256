/* Built with -finstrument-functions and libprof-auto, every function here is a zone. */
#include <prof.h>
#include <unistd.h>

namespace net
{
struct Layer {
    unsigned cost;
    void forward(unsigned batch) const
    {
        usleep(cost * batch);
    }
};
} // namespace net

static void activate(unsigned batch)
{
    usleep(5 * batch);
}

static void infer(unsigned batch)
{
    prof_items(batch); /* optional: it adds the time per item */
    net::Layer{20}.forward(batch);
    activate(batch);
}

int main()
{
    for (int i = 0; i < 10; i++)
        infer(32);
}
