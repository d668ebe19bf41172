#include "arguments.h"

#include <stdexcept>

#include "random.h"

namespace fprompt {

void require(bool holds, const char* rule) {
  if (!holds) throw std::invalid_argument(rule);
}

int64_t wholeNumber(double value, int64_t most) {
  require(value >= 0 && value <= double(most) && value == double(int64_t(value)),
          "A size or handle must be a whole number in range.");
  return int64_t(value);
}

double Arguments::number() {
  require(!values_.empty(), "The command has too few arguments.");
  const double value = values_.front();
  values_ = values_.subspan(1);
  return value;
}

uint64_t Arguments::key() { return scramble(uint64_t(counter())); }

bool Arguments::absent() {
  if (values_.empty() || values_.front() != 0) return false;
  number();
  return true;
}

// Counts are doubles here, so that a product of sizes cannot wrap round.
Buffer& Arguments::buffer(int64_t handle, bool holdsIndices, double count, bool writes) {
  Buffer& found = operands_.use(handle, writes);
  require(found.holdsIndices == holdsIndices, "A buffer has the wrong element type.");
  require(double(found.count) >= count, "A buffer is too small for the command.");
  return found;
}

float* Arguments::Floats::memory(bool writes) const {
  return static_cast<float*>(arguments.buffer(handle, false, count, writes).memory);
}

Arguments::Floats Arguments::floats(Shape shape) {
  double count = 1;
  for (const int64_t length : shape) count *= double(length);
  return {*this, handle(), count};
}

const int32_t* Arguments::indices(int64_t count) {
  return static_cast<int32_t*>(buffer(handle(), true, double(count)).memory);
}

const int32_t* Arguments::indicesBelow(int64_t count, int64_t bound) {
  const Buffer& found = buffer(handle(), true, double(count));
  require(found.range.known && found.range.least >= 0 && found.range.greatest < bound,
          "An index is out of range.");
  return static_cast<int32_t*>(found.memory);
}

int32_t* Arguments::outputIndices(int64_t count) {
  require(count <= INT32_MAX, "Indices must fit in 32 bits.");
  Buffer& found = buffer(handle(), true, double(count), true);
  found.range = {};
  return static_cast<int32_t*>(found.memory);
}

template <class T>
Strided<T> Arguments::strided(const int64_t (&shape)[3]) {
  const int64_t offset = size();
  Strided<T> view{nullptr, {size(), size(), flag()}};
  double last = double(offset);
  for (int axis = 0; axis < 3; axis++) last += double(shape[axis] - 1) * double(view.strides[axis]);
  const bool empty = shape[0] == 0 || shape[1] == 0 || shape[2] == 0;
  view.data = Floats{*this, handle(), empty ? 0 : last + 1};
  if (!empty) view.data += offset;
  return view;
}

template Strided<float> Arguments::strided(const int64_t (&)[3]);
template Strided<const float> Arguments::strided(const int64_t (&)[3]);

Epilogue Arguments::epilogue(int64_t width) {
  const int64_t biasLength = size();
  const float* bias = absent() ? nullptr : floats({biasLength}).memory(false);
  require(!bias || width == 0 || (biasLength > 0 && width % biasLength == 0),
          "The bias does not fit the row.");
  return {bias, biasLength, scalar()};
}

Pattern Arguments::pattern() {
  const int64_t rows = size(), columns = size(), entries = size();
  const Buffer& starts = buffer(handle(), true, double(rows + 1));
  const IndexRange& range = starts.range;
  require(starts.count == rows + 1 && range.known && range.sorted && range.least == 0 &&
              range.greatest == entries,
          "Row starts must rise from 0 to the number of entries.");
  const int32_t* rowStart = static_cast<int32_t*>(starts.memory);
  return {rows, columns, entries, rowStart, indicesBelow(entries, columns), range.longestStep};
}

Pattern Arguments::squarePattern() {
  const Pattern square = pattern();
  require(square.rows == square.columns, "The matrix must be square.");
  return square;
}

}  // namespace fprompt
