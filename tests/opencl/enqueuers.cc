// Enqueues through the wrappers of opencl.hpp. The test finds each call by the comment on its line.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>

namespace plate
{

struct Solver {
    cl::Context context{CL_DEVICE_TYPE_ALL};
    cl::CommandQueue queue{context};
    cl::Program program{context, "kernel void bump(global int *x) { x[get_global_id(0)]++; }",
                        true};
    cl::Buffer buffer{context, CL_MEM_READ_WRITE, 1024};
    cl::KernelFunctor<cl::Buffer> bump{program, "bump"};
    int steps = 0;

    void step()
    {
        bump(cl::EnqueueArgs(queue, cl::NDRange(256)), buffer); // functor
        steps++;
    }

    template <typename T> T fetch() const
    {
        T value;
        queue.enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof value, &value); // template
        return value;
    }
};

} // namespace plate

static void clear(plate::Solver &solver)
{
    solver.queue.enqueueFillBuffer(solver.buffer, 0, 0, 1024); // static
    solver.steps = 0;
}

int main()
{
    plate::Solver solver;
    clear(solver);
    solver.step();
    for (int i = 0; i < 3; i++)
        solver.step();
    auto once_more = [&] {
        solver.queue.enqueueNDRangeKernel(solver.bump.getKernel(), cl::NullRange, 256); // lambda
        solver.steps++;
    };
    once_more();
    return solver.fetch<int>() != solver.steps;
}
