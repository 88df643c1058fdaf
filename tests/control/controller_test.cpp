// The controller, driven with no ImGui and no display.
#include "viewer/control/controller.hpp"

#include <gtest/gtest.h>

#include <set>

#include "core/engine/render.hpp"
#include "core/engine/slice.hpp"
#include "core/io/checksum.hpp"
#include "core/io/save.hpp"
#include "core/volume/memory_source.hpp"
#include "tests/io/scratch_folder.hpp"
#include "tests/io/volume_of.hpp"
#include "viewer/control/recovery.hpp"
#include "viewer/control/value_tables.hpp"
#include "viewer/files/first_picture.hpp"
#include "viewer/state/recipes.hpp"

namespace voxloupe {
namespace {

namespace fs = std::filesystem;

/// 8 x 8 x 8 voxels that hold x squared, plus `offset`.
Volume parabola(float offset = 0) {
  std::vector<float> values(512);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = float(i % 8 * (i % 8)) + offset;
  Volume volume{.name = "parabola", .layout = {glm::ivec3(8), ScalarType::F32}};
  const auto memory = std::make_shared<MemorySource>(volume.layout);
  std::memcpy(memory->data(), values.data(), values.size() * sizeof(float));
  volume.source = memory;
  return volume;
}

/// Its reads wait while it is shut, and fail on the thread that made it.
class GatedSource final : public VoxelSource {
 public:
  void read(const Box& box, int frame, std::byte* out) const override {
    EXPECT_FALSE(shut && std::this_thread::get_id() == owner_);
    shut.wait(true);
    if (broken) fail("the disk has gone");
    voxels_.source->read(box, frame, out);
  }

  void open() {
    shut = false;
    shut.notify_all();
  }

  std::atomic<bool> shut = false;
  std::atomic<bool> broken = false;

 private:
  Volume voxels_ = parabola();
  std::thread::id owner_ = std::this_thread::get_id();
};

struct ControllerTest : testing::Test {
  ScratchFolder folder;
  int has_state_folder = setenv("XDG_STATE_HOME", at("state").c_str(), 1);
  Controller controller{{}};
  View& view = controller.workspace().view;

  ControllerTest() { save_volume(at("a.nrrd"), parabola()); }

  fs::path at(const char* name) const { return folder.path() / name; }
  Layer& layer(std::size_t index) { return view.scene.layers.at(index); }
  static double value_of(const Layer& shown) { return double(read_voxel(shown.volume, {3, 3, 3}, 0).at(0)); }

  std::string messages() {
    std::string all;
    for (const Message& message : controller.workspace().messages) all += message.text;
    return all;
  }

  std::set<std::string> files() const {
    std::set<std::string> names;
    for (const auto& entry : fs::directory_iterator(folder.path())) names.insert(entry.path().filename());
    names.erase("state");
    return names;
  }

  void open(const char* name) {
    controller.open({{{at(name)}}});
    controller.finish();
  }

  void save(const char* name) {
    controller.save_view(at(name));
    controller.finish();
  }

  void update_until(const std::function<bool()>& condition) {
    for (controller.update(); !condition(); controller.update())
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }

  /// Adds a layer as a program's push would.
  void add_live(const Volume& volume) {
    LoadedVolume loaded{volume};
    add_layers(view, first_picture(loaded, live_file(volume.name), true, {}));
    controller.commit();
  }

  std::shared_ptr<GatedSource> add_gated() {
    Volume volume = parabola();
    auto source = std::make_shared<GatedSource>();
    volume.source = source;
    add_live(volume);
    source->shut = true;
    return source;
  }

  /// The slice, and then the 3D picture.
  std::vector<std::uint32_t> pictures() {
    constexpr glm::ivec2 kSize(32);
    std::vector<std::uint32_t> pixels(2 * voxel_count({kSize, 1}));
    Engine& engine = *controller.engine()->get();
    draw_slice(engine, {view.scene, fitted_plane(view.base(), Space::Texel, 2, kSize), {}, kSize}, {pixels.data()});
    render(engine, render_request(view, kSize), {&pixels[pixels.size() / 2]});
    return pixels;
  }
};

TEST_F(ControllerTest, LoadsEditsUndoesRendersAndSaves) {
  open("a.nrrd");
  EXPECT_EQ(statistics_of(layer(0)).max, 49);
  const std::vector<std::uint32_t> first = pictures();
  EXPECT_GT(std::set(first.begin(), first.end()).size(), 20U);

  layer(0).colormap = Colormap::Magma;
  controller.commit();
  const std::vector<std::uint32_t> coloured = pictures();
  controller.apply(layer(0).id, BoxFilter{1});
  controller.finish();
  EXPECT_NEAR(value_of(layer(1)), (4 + 9 + 16) / 3.0, 1e-5);
  const std::vector<std::uint32_t> filtered = pictures();
  EXPECT_EQ((std::set{first, coloured, filtered}).size(), 3U);

  controller.undo();
  EXPECT_EQ(pictures(), coloured);
  controller.undo();
  EXPECT_EQ(pictures(), first);
  controller.redo();
  controller.redo();
  save("a.json");

  open("a.json");
  EXPECT_EQ(messages(), "");
  EXPECT_EQ(pictures(), filtered);
  EXPECT_EQ(source_of(view, 1), 0U);
  EXPECT_FALSE(controller.history().can_undo());
}

TEST_F(ControllerTest, ACommandsControllerThrowsWhatAWindowsReports) {
  open("absent.nrrd");
  EXPECT_NE(messages().find("absent.nrrd"), std::string::npos);
  Controller command({.purpose = Purpose::Picture});
  command.open({{{at("a.nrrd")}, {at("absent.nrrd")}}});
  EXPECT_THROW(command.finish(), Error);
}

TEST_F(ControllerTest, AnOutcomeFindsItsLayerByIdAmongTwins) {
  controller.open({{{at("a.nrrd")}, {at("a.nrrd")}}});
  controller.finish();
  const LayerId second = layer(1).id;
  controller.apply(second, GradientLength{});
  swap_layers(view, 0);
  controller.commit();
  controller.finish();
  ASSERT_EQ(view.scene.layers.size(), 3U);
  EXPECT_EQ(layer(0).id, second);
  EXPECT_FALSE(layer(0).visible);
  EXPECT_TRUE(layer(1).visible);
  EXPECT_EQ(source_of(view, 2), 0U);
}

TEST_F(ControllerTest, UndoShowsTheVoxelsThatTheFileHasNow) {
  open("a.nrrd");
  const std::weak_ptr<const VoxelSource> old = view.base().source;
  view.camera.azimuth = 99;
  controller.commit();
  save_volume(at("a.nrrd"), parabola(100));
  update_until([&] { return old.expired() && value_of(layer(0)) == 109; });
  controller.undo();
  EXPECT_NE(view.camera.azimuth, 99);
  EXPECT_EQ(value_of(layer(0)), 109);
  EXPECT_FALSE(controller.history().can_undo());
}

TEST_F(ControllerTest, OpeningAFileCancelsOperationsButNotSaves) {
  open("a.nrrd");
  const auto source = add_gated();
  controller.apply(layer(1).id, BoxFilter{1});
  controller.go_to(layer(1).id, Landmark::Maximum);
  controller.save_layer(layer(1).id, at("kept.nrrd"));
  controller.open({{{at("a.nrrd")}}});
  update_until([&] { return view.scene.layers.size() == 1; });
  const std::vector<TaskList::Status> left = controller.tasks().shown();
  source->open();
  controller.finish();
  ASSERT_EQ(left.size(), 1U);
  EXPECT_EQ(left[0].title, "Saving kept.nrrd");
  EXPECT_EQ(view.scene.layers.size(), 1U);
  EXPECT_TRUE(exists(at("kept.nrrd")));
}

TEST_F(ControllerTest, ASnapshotReplacesOnlyWhatThisViewWrote) {
  open("a.nrrd");
  add_live(parabola(1));
  folder.write("v.layer1.nrrd", "unrelated");
  save("v.json");
  save("v.json");
  EXPECT_EQ(files(), (std::set<std::string>{"a.nrrd", "v.json", "v.layer1.nrrd", "v.layer1-2.nrrd"}));
  EXPECT_EQ(file_size(at("v.layer1.nrrd")), 9U);

  // Under its new name, the view is another.
  fs::rename(at("v.json"), at("kept.json"));
  remove_layer(view, 1);
  add_live(parabola(2));
  save("v.json");
  open("kept.json");
  EXPECT_EQ(value_of(layer(1)), 10);
  open("v.json");
  EXPECT_EQ(value_of(layer(1)), 11);
}

TEST_F(ControllerTest, AViewAndItsSnapshotsAppearTogetherOrNotAtAll) {
  open("a.nrrd");
  add_live(parabola(1));
  const auto source = add_gated();
  controller.save_view(at("v.json"));
  update_until([&] { return files().size() == 3; });  // the first snapshot is whole, and the second begun
  for (const std::string& name : files()) EXPECT_TRUE(name == "a.nrrd" || name.starts_with('.')) << name;
  source->broken = true;
  source->open();
  controller.finish();
  EXPECT_EQ(files(), std::set<std::string>{"a.nrrd"});
  EXPECT_NE(messages().find("the disk has gone"), std::string::npos);
  EXPECT_EQ(controller.failed_writes(), 1);
  EXPECT_EQ(controller.unsaved().size(), 2U);
  EXPECT_TRUE(controller.workspace().view_path.empty());
}

TEST_F(ControllerTest, AViewSaysThatAResultWasSavedOverItsSource) {
  open("a.nrrd");
  controller.apply(layer(0).id, BoxFilter{1});
  controller.finish();
  const double once = value_of(layer(1));
  save("before.json");
  controller.save_layer(layer(1).id, at("a.nrrd"));
  update_until([&] { return has_note(layer(1).data->notes, Note::Kind::SourceChanged); });
  save("after.json");

  open("after.json");
  EXPECT_EQ(messages(), "");
  EXPECT_EQ(value_of(layer(1)), once);
  open("before.json");
  EXPECT_NE(messages().find("Its source a.nrrd has changed since the view was saved"), std::string::npos);
}

TEST_F(ControllerTest, AResultStaysCurrentWhenItsSourceIsWrittenAgainAsItWas) {
  open("a.nrrd");
  controller.apply(layer(0).id, BoxFilter{1});
  controller.finish();
  const Volume before = view.base();
  save_volume(at("a.nrrd"), parabola());
  update_until([&] { return view.base().source != before.source; });
  EXPECT_FALSE(layer(1).data->needs_snapshot());
}

TEST_F(ControllerTest, AViewSaysThatAnOperandHasChanged) {
  save_volume(at("b.nrrd"), parabola(5));
  controller.open({{{at("a.nrrd")}, {at("b.nrrd")}}});
  controller.finish();
  controller.apply(layer(0).id, Subtract{}, layer(1).id);
  controller.finish();
  save("v.json");
  save_volume(at("a.nrrd"), parabola());  // the same voxels in a newer file are no change
  save_volume(at("b.nrrd"), parabola(6));
  open("v.json");
  EXPECT_NE(messages().find("Its source b.nrrd has changed"), std::string::npos);
  EXPECT_EQ(messages().find("Its source a.nrrd"), std::string::npos);
}

TEST_F(ControllerTest, AViewTooLargeToOpenIsNotWritten) {
  open("a.nrrd");
  save("v.json");
  view.measurements.edit().assign(34'000, {{glm::dvec3(1) / 3.0, glm::dvec3(2) / 3.0}});
  controller.commit();
  save("v.json");
  EXPECT_NE(messages().find("larger than 4 MiB"), std::string::npos);
  open("v.json");
  EXPECT_TRUE(view.measurements.empty());
}

TEST(Checksum, IsTheCrc64OfTheVoxels) {
  const std::vector<std::uint8_t> digits{'1', '2', '3', '4', '5', '6', '7', '8', '9'};
  EXPECT_EQ(voxel_checksum(volume_of(ScalarType::U8, digits), 0), "995dc9bbdf1939fa");  // CRC-64/XZ's check value
}

TEST_F(ControllerTest, OnlyWhatNoFileHoldsIsUnsaved) {
  using Things = std::vector<std::string>;
  open("a.nrrd");
  layer(0).window = {3, 4};
  controller.commit();
  EXPECT_EQ(controller.unsaved(), Things{});

  controller.apply(layer(0).id, BoxFilter{1});
  controller.finish();
  view.measurements.edit().push_back({{{0, 0, 0}, {1, 2, 3}}});
  add_live(parabola());
  EXPECT_EQ(controller.unsaved(), (Things{"The result a.nrrd box:1", "The live layer parabola", "1 measurement"}));
  controller.save_layer(layer(1).id, at("result.npy"));
  controller.finish();
  EXPECT_EQ(controller.unsaved(), (Things{"The live layer parabola", "1 measurement"}));
  save("v.json");
  EXPECT_EQ(controller.unsaved(), Things{});
  open("v.json");
  EXPECT_EQ(controller.unsaved(), Things{});
}

TEST_F(ControllerTest, NoViewTableOrPictureReplacesAnInput) {
  open("a.nrrd");
  fs::create_symlink(at("a.nrrd"), at("link"));
  controller.save_view(at("link"));
  controller.finish();
  controller.save_text(at("link"), "1,2,3");
  controller.start_export({.files = {at("link")}});
  controller.finish();
  EXPECT_EQ(controller.failed_writes(), 3);
  EXPECT_NE(messages().find("it would replace the input"), std::string::npos);
  EXPECT_EQ(value_of({load_volume(at("a.nrrd")).volume}), 9);
  EXPECT_THROW(controller.save_layer(layer(0).id, at("absent/a.npy")), Error);
}

TEST_F(ControllerTest, TheProfileOfLabelsIsOfTheChannelThatIsShown) {
  const Volume segments = volume_of<std::uint8_t>(ScalarType::U8, {1, 2}, 2);
  const ProfileQuery query{{segments, 0, {ChannelMode::Single, 1}, LayerStyle::Labels}, Filter::Point, {{0, 0, 0}}};
  EXPECT_EQ(read_profile(*controller.engine()->get(), query).columns.at(0).values.at(0), 2);
}

TEST_F(ControllerTest, TheCopyOfARunningProgramIsNotOfferedAndGoesWithIt) {
  const auto copies = [&] {
    std::error_code none;
    const fs::recursive_directory_iterator all(at("state/voxloupe/recovery"), none);
    return std::count_if(begin(all), end(all), [](const auto& entry) { return entry.path().extension() == ".json"; });
  };
  auto recovery = std::make_unique<Recovery>(controller);
  open("a.nrrd");
  view.camera.azimuth = 99;
  controller.commit();
  recovery->update();
  update_until([&] { return copies() == 1; });
  EXPECT_EQ(Recovery(controller).offer(), "");
  recovery.reset();
  EXPECT_EQ(copies(), 0);
}

}  // namespace
}  // namespace voxloupe
