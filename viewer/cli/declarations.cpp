#include "viewer/cli/declarations.hpp"

#include <nlohmann/json.hpp>

#include "viewer/cli/values.hpp"

namespace voxloupe {
namespace {

class ListedFlags final : public Flags {
 public:
  void group(const std::string& heading) override { group_ = heading; }

  void value(const std::string& name, const std::string& form, const std::string& help, Take /*take*/,
             Count count) override {
    listed.push_back({{"names", split(name, ',')},
                      {"form", form},
                      {"help", help},
                      {"group", group_},
                      {"required", count == Count::Required || count == Count::AtLeastOne},
                      {"repeats", count == Count::Any || count == Count::AtLeastOne}});
  }

  void toggle(const std::string& name, const std::string& help, std::function<void()> /*take*/) override {
    value(name, "", help, {}, Count::Optional);
  }

  nlohmann::json listed = nlohmann::json::array();

 private:
  std::string group_;
};

nlohmann::json declaration_of(const Command& command) {
  ListedFlags flags;
  command.declare(flags);
  return {{"name", command.name}, {"summary", command.summary}, {"example", command.example}, {"flags", flags.listed}};
}

}  // namespace

std::string declarations_as_json(const Command& window, const std::vector<Command>& others) {
  nlohmann::json all = nlohmann::json::array({declaration_of(window)});
  for (const Command& command : others) all.push_back(declaration_of(command));
  return all.dump();
}

}  // namespace voxloupe
