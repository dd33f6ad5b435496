// The same as dot.c, with handles that destroy themselves and statuses that become exceptions.
#include <iostream>
#include <memory>
#include <mirrored/mirrored.h>
#include <stdexcept>
#include <vector>

namespace {

void check(MirroredStatus status) {
  if (status != MIRRORED_OK) throw std::runtime_error(mirrored_last_error());
}

template <class T> using Handle = std::unique_ptr<T, MirroredStatus (*)(T *)>;

Handle<MirroredContext> make_context(const char *resource) {
  MirroredContext *context;
  check(mirrored_context_create(resource, &context));
  return {context, mirrored_context_destroy};
}

Handle<MirroredArray> make_array(MirroredContext *context, const std::vector<double> &values) {
  const size_t length = values.size();
  MirroredArray *array;
  check(mirrored_array_create(context, MIRRORED_FLOAT64, 1, &length, &array));
  Handle<MirroredArray> handle(array, mirrored_array_destroy);
  check(mirrored_array_write(array, length * sizeof(double), values.data()));
  return handle;
}

} // namespace

int main(int argc, char **argv) {
  try {
    auto context = make_context(argc > 1 ? argv[1] : nullptr);
    auto x = make_array(context.get(), {1, 2, 3, 4});
    MirroredScalar dot;
    check(mirrored_array_dot(x.get(), x.get(), &dot));
    std::cout << "x.x = " << dot.real << " on " << mirrored_context_resource(context.get()) << '\n';
  } catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
