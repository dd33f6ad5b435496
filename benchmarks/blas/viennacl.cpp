#define VIENNACL_WITH_OPENCL
#define VIENNACL_WITH_OPENMP
#include <viennacl/linalg/inner_prod.hpp>
#include <viennacl/linalg/norm_2.hpp>
#include <viennacl/vector.hpp>
#include <viennacl/version.hpp>

#include <cstdlib>
#include <memory>
#include <string>

#include "harness/race.h"
#include "harness/raw_opencl.h"
#include "harness/rows.h"
#include "vectors.h"

namespace {

using Values = std::unique_ptr<double, decltype(&std::free)>;

struct Vienna : Vectors {
  Values x_values{initial_x(0, LENGTH), std::free}, y_values{initial_y(0, LENGTH), std::free};
  std::unique_ptr<viennacl::vector<double>> x, y;

  Vienna() : Vectors{apply_to, [](Vectors *self) { delete static_cast<Vienna *>(self); }} {}

  static double apply_to(Vectors *self, Operation operation, double *result) {
    viennacl::vector<double> &x = *static_cast<Vienna *>(self)->x;
    viennacl::vector<double> &y = *static_cast<Vienna *>(self)->y;
    double start = now();
    switch (operation) {
    case DOT: *result = viennacl::linalg::inner_prod(x, y); break;
    case NRM2: *result = viennacl::linalg::norm_2(x); break;
    case AXPY: y += ALPHA * x; break;
    }
    if (x.memory_domain() == viennacl::OPENCL_MEMORY) viennacl::backend::finish();
    return now() - start;
  }
};

std::unique_ptr<viennacl::vector<double>> on_host(double *values) {
  return std::make_unique<viennacl::vector<double>>(values, viennacl::MAIN_MEMORY, LENGTH);
}

std::unique_ptr<viennacl::vector<double>> on_device(cl_command_queue queue, double *values) {
  cl_mem buffer = buffer_from(queue, values, LENGTH * sizeof *values);
  auto vector = std::make_unique<viennacl::vector<double>>(buffer, LENGTH);
  clReleaseMemObject(buffer);
  return vector;
}

} // namespace

Vectors *open_viennacl_openmp(void) {
  const std::string version =
      std::to_string(VIENNACL_MAJOR_VERSION) + "." + std::to_string(VIENNACL_MINOR_VERSION);
  report_version("ViennaCL", version.c_str());
  auto *vienna = new Vienna;
  vienna->x = on_host(vienna->x_values.get());
  vienna->y = on_host(vienna->y_values.get());
  return vienna;
}

Vectors *open_viennacl_opencl(const MirroredContext *context) {
  cl_command_queue queue = queue_beside(context);
  viennacl::ocl::setup_context(0, context_of(queue), device_of(queue), queue);
  auto *vienna = new Vienna;
  vienna->x = on_device(queue, vienna->x_values.get());
  vienna->y = on_device(queue, vienna->y_values.get());
  return vienna;
}
