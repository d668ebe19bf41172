// Reads a command's arguments in order, checking each, so that no kernel can leave its buffers.
#pragma once

#include <initializer_list>
#include <span>

#include "buffer_table.h"

namespace fprompt {

// Throws `rule` unless it holds.
void require(bool holds, const char* rule);

// A JavaScript number as a whole number from 0 to `most`.
int64_t wholeNumber(double value, int64_t most = int64_t{1} << 53);

class Arguments {
 public:
  using Shape = std::initializer_list<int64_t>;

  // Whether a command writes a buffer or only reads it shows in the pointer that it asks for.
  struct Floats {
    Arguments& arguments;
    int64_t handle;
    double count;

    operator const float*() const { return memory(false); }
    operator float*() const { return memory(true); }
    float* memory(bool writes) const;
  };

  Arguments(std::span<const double> values, Operands& operands) : values_(values), operands_(operands) {}

  double number();
  float scalar() { return float(number()); }
  int64_t size() { return wholeNumber(number(), int64_t{1} << 40); }
  bool flag() { return number() != 0; }
  int64_t counter() { return operands_.counter(wholeNumber(number())); }
  uint64_t key();

  template <class Enum>
  Enum choice(Enum last) {
    return Enum(wholeNumber(number(), int64_t(last)));
  }

  // Consumes the next argument if it is the null handle.
  bool absent();

  Floats floats(Shape shape);
  const int32_t* indices(int64_t count);
  const int32_t* indicesBelow(int64_t count, int64_t bound);
  int32_t* outputIndices(int64_t count);

  template <class T>
  Strided<T> strided(const int64_t (&shape)[3]);
  Epilogue epilogue(int64_t width);
  Pattern pattern();
  Pattern squarePattern();

  bool finished() const { return values_.empty(); }

 private:
  int64_t handle() { return wholeNumber(number()); }
  Buffer& buffer(int64_t handle, bool holdsIndices, double count, bool writes = false);

  std::span<const double> values_;
  Operands& operands_;
};

}  // namespace fprompt
