#include <gtest/gtest.h>

#include <fstream>
#include <numeric>

#include "core/io/load.hpp"
#include "core/io/points.hpp"
#include "core/io/raw_guess.hpp"
#include "core/io/save.hpp"
#include "core/volume/tiling.hpp"
#include "tests/io/scratch_folder.hpp"
#include "tests/io/volume_of.hpp"

namespace voxloupe {
namespace {

namespace fs = std::filesystem;

class Files : public testing::Test {
 protected:
  Volume saved_and_loaded(const Volume& volume, const char* name) const {
    save_volume(folder.path() / name, volume);
    return load_volume(folder.path() / name).volume;
  }

  ScratchFolder folder;
};

TEST_F(Files, SavedVolumesKeepTheirRealValuesAndGeometry) {
  Volume volume = volume_of<std::int16_t>(ScalarType::I16, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}, 2, 2);
  volume.scale = {0.5, -3};
  volume.geometry = {{{0, -2, 0, 0}, {1.5, 0, 0, 0}, {0, 0.25, 3, 0}, {7, 8, 9, 1}}, true, "mm"};
  for (const char* name : {"a.nii", "a.nii.gz", "a.nrrd", "a.npy"}) {
    const Volume loaded = saved_and_loaded(volume, name);
    EXPECT_EQ(loaded.layout.dims, volume.layout.dims) << name;
    EXPECT_EQ(read_voxel(loaded, {1, 0, 0}, 1), (std::vector<long double>{1.5, 2})) << name;
    EXPECT_EQ(loaded.geometry, fs::path(name).extension() == ".npy" ? Geometry{} : volume.geometry) << name;
  }
}

TEST_F(Files, AnOriginDoesNotOrientAVolume) {
  for (const int length : {2, 40'000}) {  // NIfTI-1 and NIfTI-2
    Volume volume = volume_of(ScalarType::U8, std::vector<std::uint8_t>(length));
    volume.geometry = {{{2, 0, 0, 0}, {0, 3, 0, 0}, {0, 0, 4, 0}, {7, 8, 9, 1}}, false, "um"};
    for (const char* name : {"a.nii", "a.nrrd"}) EXPECT_EQ(saved_and_loaded(volume, name).geometry, volume.geometry);
  }
}

TEST_F(Files, SavedVolumesKeepWhatTheirChannelsMean) {
  Volume color = volume_of<std::uint8_t>(ScalarType::U8, {1, 2, 3}, 3);
  color.channel_kind = ChannelKind::Color;
  Volume complex = volume_of<float>(ScalarType::F32, {1, 2}, 2);
  complex.channel_kind = ChannelKind::Complex;
  for (const char* name : {"a.nii", "a.nrrd", "a.npy"}) {
    EXPECT_EQ(saved_and_loaded(color, name).channel_kind, ChannelKind::Color) << name;
    EXPECT_EQ(saved_and_loaded(complex, name).channel_kind, ChannelKind::Complex) << name;
  }
}

TEST_F(Files, NiftiKeepsItsTimeStepWindowAndLabelIntent) {
  Volume volume = volume_of<std::uint8_t>(ScalarType::U8, {1, 2}, 1, 2);
  volume.frame_seconds = 0.75;
  volume.channel_looks = {{.window = glm::dvec2(-1, 8)}};
  volume.holds_labels = true;
  const Volume loaded = saved_and_loaded(volume, "a.nii");
  EXPECT_EQ(loaded.frame_seconds, 0.75);
  EXPECT_EQ(loaded.channel_looks, volume.channel_looks);
  EXPECT_TRUE(loaded.holds_labels);
}

TEST_F(Files, NrrdKeepsLayersOfNamedLabels) {
  const std::vector<LabelLook> looks{{3, 0, "a\\n\nb", glm::vec3(0.1F, 0.5F, 1)}, {3, 1, ""}};
  Volume volume = volume_of<std::uint8_t>(ScalarType::U8, {3, 3}, 2);
  volume.holds_labels = true;
  volume.label_looks = std::make_shared<const std::vector<LabelLook>>(looks);
  const Volume loaded = saved_and_loaded(volume, "a.nrrd");
  EXPECT_EQ(loaded.channel_kind, ChannelKind::Labels);
  ASSERT_TRUE(loaded.label_looks);
  EXPECT_EQ(*loaded.label_looks, looks);
}

TEST_F(Files, NiftiHoldsHalfFloatsAndLongAxes) {
  const Volume loaded = saved_and_loaded(volume_of(ScalarType::F16, std::vector(40'000, Half(2.5F))), "a.nii");
  EXPECT_EQ(read_voxel(loaded, {39'999, 0, 0}, 0)[0], 2.5);
  EXPECT_FALSE(loaded.geometry.oriented);
}

TEST_F(Files, CancellingLeavesTheOldFileAndNoOther) {
  const fs::path path = folder.path() / "a.nii.gz";
  save_volume(path, volume_of<float>(ScalarType::F32, {1}));
  std::stop_source stop;
  stop.request_stop();
  EXPECT_THROW(save_volume(path, volume_of<float>(ScalarType::F32, {2}), {stop.get_token()}), Cancelled);
  EXPECT_THROW(load_volume(path, {}, {stop.get_token()}), Cancelled);
  EXPECT_EQ(read_voxel(load_volume(path).volume, {0, 0, 0}, 0)[0], 1);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST_F(Files, VoxelsPastFourGigabytesStayInTheirFileUntilItShrinks) {
  const fs::path path = folder.path() / "sparse.raw";
  std::ofstream(path).seekp((std::int64_t{1} << 33) - 1).put(42);
  const Volume volume = load_volume(path, {.raw = RawLayout{{2048, 2048, 2048}}}).volume;
  EXPECT_EQ(volume.source->resident(0), nullptr);
  EXPECT_EQ(read_voxel(volume, glm::ivec3(2047), 0)[0], 42);
  fs::resize_file(path, 1);
  EXPECT_THROW(read_voxel(volume, glm::ivec3(2047), 0), Error);
}

TEST_F(Files, RowsLongerThanAPieceAreSavedAndReadInAnyBox) {
  std::vector<std::int32_t> values(6 << 20);
  std::iota(values.begin(), values.end(), 0);
  const Volume line = volume_of(ScalarType::I32, values, 1, 2);
  EXPECT_EQ(Pieces(line.layout, 8 << 20).count(), 2);
  std::vector<std::int32_t> read(3 << 20);
  saved_and_loaded(line, "a.nrrd").source->read(line.layout.box(), 1, reinterpret_cast<std::byte*>(read.data()));
  EXPECT_TRUE(std::ranges::equal(read, std::span(values).last(read.size())));

  const Volume thin = load_volume(folder.write("a.raw", "abcdefghijklmnop"), {.raw = RawLayout{{2, 2, 4}}}).volume;
  const auto text = [&](const Box& box) {
    std::string bytes(voxel_count(box.size()), ' ');
    thin.source->read(box, 0, reinterpret_cast<std::byte*>(bytes.data()));
    return bytes;
  };
  EXPECT_EQ(text({{0, 0, 1}, {2, 2, 3}}), "efghijkl");
  EXPECT_EQ(text({{0, 1, 1}, {2, 2, 3}}), "ghkl");
  EXPECT_EQ(text({{1, 0, 1}, {2, 2, 3}}), "fhjl");
}

TEST_F(Files, UnknownFilesAskForALayout) {
  EXPECT_THROW(load_volume(folder.write("a.raw", "12345678")), NeedsRawLayout);
  EXPECT_THROW(load_volume(folder.write("a.img", "12345678")), NeedsRawLayout);
  EXPECT_TRUE(has_volume_ending("Head.NII.GZ"));
  EXPECT_FALSE(has_volume_ending("notes.txt.gz"));
}

TEST_F(Files, PointsAreRowsOfThree) {
  const std::vector<float> values{1, 2, 3, 4, 5, 6};
  const fs::path path = folder.path() / "points.npy";
  save_npy(path, {2, 3}, values);
  EXPECT_EQ(load_points(path), (std::vector<glm::dvec3>{{1, 2, 3}, {4, 5, 6}}));
  save_npy(path, {3, 2}, values);
  EXPECT_THROW(load_points(path), Error);
}

TEST(RawGuess, TakesWhatTheNameSaysAndTheRestFromTheLength) {
  EXPECT_EQ(guess_raw_layout("foot_256x256x128_uint8.raw", 1), (RawLayout{{256, 256, 128}, ScalarType::U8}));
  EXPECT_EQ(guess_raw_layout("2024-01-02 ct 4X5X6.int16be.raw", 240), (RawLayout{{4, 5, 6}, ScalarType::I16, 0, true}));
  EXPECT_EQ(guess_raw_layout("run2_4_5_6.bin", 480), (RawLayout{{4, 5, 6}, ScalarType::F32}));
  EXPECT_EQ(guess_raw_layout("cube.raw", 54), (RawLayout{{3, 3, 3}, ScalarType::U16}));
  EXPECT_EQ(guess_raw_layout("unknown.raw", 29), RawLayout{});
}

TEST(RawGuess, OnlyAShortFileCannotBeRead) {
  const RawLayout layout{{2, 2, 2}, ScalarType::U16, 4};
  EXPECT_FALSE(check_raw_length(layout, 20));
  EXPECT_TRUE(check_raw_length(layout, 21).value().readable);
  EXPECT_FALSE(check_raw_length(layout, 19).value().readable);
}

}  // namespace
}  // namespace voxloupe
