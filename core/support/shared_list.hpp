#pragma once

#include <memory>
#include <vector>

namespace voxloupe {

/// A list whose copies share its items, so that copying it and comparing it with a copy take no time. The view is
/// copied and compared in every frame, and undo keeps hundreds of them.
template <class T>
class SharedList {
 public:
  SharedList() = default;
  // A move would leave no list behind.
  SharedList(const SharedList&) = default;
  SharedList& operator=(const SharedList&) = default;

  bool empty() const { return items_->empty(); }
  std::size_t size() const { return items_->size(); }
  const T& operator[](std::size_t index) const { return (*items_)[index]; }
  auto begin() const { return items_->cbegin(); }
  auto end() const { return items_->cend(); }

  /// Gives this list items of its own, which may be changed until it is next copied.
  std::vector<T>& edit() {
    items_ = std::make_shared<std::vector<T>>(*items_);
    return *items_;
  }

  bool operator==(const SharedList& other) const { return items_ == other.items_ || *items_ == *other.items_; }

 private:
  std::shared_ptr<std::vector<T>> items_ = std::make_shared<std::vector<T>>();
};

}  // namespace voxloupe
