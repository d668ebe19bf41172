// The addon's whole JavaScript surface: a Device class, and the names of what it can run.
#include <napi.h>

#include <memory>

#include "cpu/cpu_backend.h"
#include "cuda/cuda_backend.h"
#include "dispatch.h"
#include "recording.h"

namespace fprompt {
namespace {

using Info = const Napi::CallbackInfo&;

std::unique_ptr<Backend> openBackend(const std::string& kind, const Settings& settings) {
  if (kind == "cpu") return cpu::openBackend(settings);
  if (kind == "cuda") return cuda::openBackend(settings);
  throw std::invalid_argument("The device must be cpu or cuda, not " + kind + ".");
}

Settings toSettings(const Napi::Object& object) {
  Settings settings;
  const Napi::Array names = object.GetPropertyNames();
  for (uint32_t i = 0; i < names.Length(); i++) {
    const Napi::Value value = object.Get(names.Get(i));
    if (!value.IsUndefined()) settings[names.Get(i).ToString()] = value.ToString();
  }
  return settings;
}

template <class Names>
Napi::Array toArray(Napi::Env env, const Names& names) {
  Napi::Array array = Napi::Array::New(env);
  for (const auto& name : names) array[array.Length()] = name;
  return array;
}

int64_t toWholeNumber(const Napi::Value& value) {
  return wholeNumber(value.As<Napi::Number>().DoubleValue());
}

template <class T>
std::span<T> toSpan(const Napi::Value& value, napi_typedarray_type expected) {
  napi_typedarray_type type;
  size_t length;
  void* data;
  const napi_status status =
      napi_get_typedarray_info(value.Env(), value, &type, &length, &data, nullptr, nullptr);
  require(status == napi_ok && type == expected, "Expected another kind of typed array.");
  return {static_cast<T*>(data), length};
}

std::span<const double> toNumbers(const Napi::Value& value) {
  return toSpan<const double>(value, napi_float64_array);
}

class Device : public Napi::ObjectWrap<Device> {
 public:
  static Napi::Function define(Napi::Env env) {
    return DefineClass(env, "Device",
                       {
                           InstanceMethod<&Device::allocate>("allocate"),
                           InstanceMethod<&Device::upload>("upload"),
                           InstanceMethod<&Device::download>("download"),
                           InstanceMethod<&Device::free>("free"),
                           InstanceMethod<&Device::copy>("copy"),
                           InstanceMethod<&Device::run>("run"),
                           InstanceMethod<&Device::record>("record"),
                           InstanceMethod<&Device::isIntact>("isIntact"),
                           InstanceMethod<&Device::replay>("replay"),
                           InstanceMethod<&Device::discard>("discard"),
                           InstanceMethod<&Device::synchronize>("synchronize"),
                           InstanceMethod<&Device::trim>("trim"),
                           InstanceMethod<&Device::memory>("memory"),
                           InstanceMethod<&Device::describe>("describe"),
                       });
  }

  // new Device(kind, settings, memoryLimit, guarded)
  explicit Device(Info info)
      : ObjectWrap(info),
        backend_(openBackend(info[0].ToString(), toSettings(info[1].ToObject()))),
        buffers_(*backend_, toWholeNumber(info[2]), info[3].ToBoolean()) {}

 private:
  // The handle of a new buffer, or 0 when memory has run out.
  template <class Create>
  static Napi::Value handleOf(Info info, Create create) {
    try {
      return Napi::Number::New(info.Env(), double(create()));
    } catch (const std::bad_alloc&) {
      return Napi::Number::New(info.Env(), 0);
    }
  }

  Napi::Value allocate(Info info) {
    return handleOf(info, [&] { return buffers_.allocate(toWholeNumber(info[0]), info[1].ToBoolean()); });
  }

  Napi::Value upload(Info info) {
    const bool indices =
        info[0].IsTypedArray() && info[0].As<Napi::TypedArray>().TypedArrayType() == napi_int32_array;
    return handleOf(info, [&] {
      return indices ? buffers_.upload(toSpan<const int32_t>(info[0], napi_int32_array))
                     : buffers_.upload(toSpan<const float>(info[0], napi_float32_array));
    });
  }

  void download(Info info) {
    const Buffer& buffer = buffers_.at(toWholeNumber(info[0]));
    const auto host = toSpan<uint32_t>(info[1], buffer.holdsIndices ? napi_int32_array : napi_float32_array);
    require(std::ssize(host) <= buffer.count, "The array is longer than the buffer.");
    backend_->download(host.data(), buffer.memory, host.size_bytes());
  }

  void free(Info info) { buffers_.free(toWholeNumber(info[0])); }

  void copy(Info info) { buffers_.copy(toWholeNumber(info[0]), toWholeNumber(info[1])); }

  // run(command, numbers, count) is false when there is no memory for the command's scratch.
  Napi::Value run(Info info) {
    const auto numbers = toNumbers(info[1]);
    const int64_t count = toWholeNumber(info[2]);
    require(count <= std::ssize(numbers), "The command has too many arguments.");
    const auto attempt = [&] {
      try {
        backend_->run(readCommand(toWholeNumber(info[0]), numbers.first(count), buffers_));
        return true;
      } catch (const std::bad_alloc&) {
        buffers_.pool().trim();
        return false;
      }
    };
    // The first failure gives back the cached blocks, which may be all that was in the way.
    return Napi::Boolean::New(info.Env(), attempt() || attempt());
  }

  // record(log, temporaries, mostBytes) gives the handle of a new recording, or 0 if it needs too much
  // memory.
  Napi::Value record(Info info) {
    return handleOf(info, [&] {
      recordings_.try_emplace(++recordingCount_, toNumbers(info[0]), toNumbers(info[1]),
                              toWholeNumber(info[2]), buffers_, *backend_);
      return recordingCount_;
    });
  }

  Recording& recording(Info info) { return recordings_.at(toWholeNumber(info[0])); }

  Napi::Value isIntact(Info info) { return Napi::Boolean::New(info.Env(), recording(info).isIntact()); }

  // replay(recording, counters) is false when there is no memory for a command's scratch.
  Napi::Value replay(Info info) {
    try {
      recording(info).replay(toNumbers(info[1]));
      return Napi::Boolean::New(info.Env(), true);
    } catch (const std::bad_alloc&) {
      return Napi::Boolean::New(info.Env(), false);
    }
  }

  void discard(Info info) { recordings_.erase(toWholeNumber(info[0])); }

  void synchronize(Info) { backend_->synchronize(); }

  void trim(Info) { buffers_.pool().trim(); }

  Napi::Value memory(Info info) {
    Napi::Object memory = Napi::Object::New(info.Env());
    memory["liveBytes"] = double(buffers_.pool().liveBytes());
    memory["reservedBytes"] = double(buffers_.pool().reservedBytes());
    return memory;
  }

  Napi::Value describe(Info info) {
    Napi::Object description = Napi::Object::New(info.Env());
    for (const auto& [name, value] : backend_->describe()) description[name] = value;
    return description;
  }

  std::unique_ptr<Backend> backend_;
  BufferTable buffers_;
  std::map<int64_t, Recording> recordings_;
  int64_t recordingCount_ = 0;
};

Napi::Value surveyCuda(Info info) {
  std::vector<Napi::Object> findings;
  for (const auto& [part, works, text] : cuda::survey()) {
    Napi::Object& finding = findings.emplace_back(Napi::Object::New(info.Env()));
    finding["part"] = part;
    finding["works"] = works;
    finding["text"] = text;
  }
  return toArray(info.Env(), findings);
}

Napi::Object initialise(Napi::Env env, Napi::Object exports) {
#define X(name, ...) #name,
  const char* const commands[] = {FPROMPT_COMMANDS(X)};
  const char* const formulas[] = {FPROMPT_FORMULAS(X)};
#undef X
  exports["Device"] = Device::define(env);
  exports["commands"] = toArray(env, commands);
  exports["formulas"] = toArray(env, formulas);
  exports["instructionSets"] = toArray(env, cpu::supportedInstructionSets());
  exports["surveyCuda"] = Napi::Function::New<surveyCuda>(env);
  return exports;
}

}  // namespace

NODE_API_MODULE(fprompt, initialise)

}  // namespace fprompt
