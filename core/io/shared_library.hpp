#pragma once

#include <dlfcn.h>

#include "core/support/error.hpp"

namespace voxloupe::io {

/// A library that is loaded when it is first needed, because linking it would slow every start. It is never unloaded.
class SharedLibrary {
 public:
  explicit SharedLibrary(const char* name) : name_(name), handle_(dlopen(name, RTLD_NOW | RTLD_LOCAL)) {
    if (handle_ == nullptr) fail("reading it needs the library {}, which cannot be loaded: {}", name, dlerror());
  }

  template <class Function>
  Function* function(const char* name) const {
    void* found = dlsym(handle_, name);
    if (found == nullptr) fail("the library {} is too old: it has no {}", name_, name);
    return reinterpret_cast<Function*>(found);
  }

 private:
  const char* name_;
  void* handle_;
};

/// Declares a member of a SharedLibrary's subclass that is called as the library's function of that name is.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define VL_LIBRARY_FUNCTION(name) decltype(&::name) name = function<decltype(::name)>(#name)

}  // namespace voxloupe::io
