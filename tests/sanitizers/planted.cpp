// A fault for each sanitizer. A run in which they go unseen proves nothing.

#include <tbb/parallel_for.h>

#include <limits>
#include <vector>

int main(int count, char** /*arguments*/) {
  int raced = 0;
  tbb::parallel_for(0, 1000, [&](int index) { raced += index; });
  const volatile int overflowed = std::numeric_limits<int>::max() + count;
  const int* freed = std::vector<int>(100, int(overflowed)).data();
  return *static_cast<const volatile int*>(freed) + raced;
}
