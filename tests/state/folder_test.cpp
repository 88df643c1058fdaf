#include "viewer/state/folder.hpp"

#include <gtest/gtest.h>

namespace voxloupe {
namespace {

TEST(Folder, TypedPathsStartFromTheFolderThatShows) {
  EXPECT_EQ(typed_path("/scans/a", "../b/ct.nii"), "/scans/b/ct.nii");
  EXPECT_EQ(typed_path("/scans", "/other/ct.nii"), "/other/ct.nii");
  EXPECT_EQ(typed_path("/scans", "~ct.nii"), "/scans/~ct.nii");
}

TEST(Folder, NamesAreCompletedAsFarAsTheyAgree) {
  const FolderEntry entries[] = {{"study", true}, {"ct-ä.nii"}, {"ct-ö.nii"}};
  EXPECT_EQ(completed_name(entries, "s"), "study/");
  EXPECT_EQ(completed_name(entries, "c"), "ct-");
  EXPECT_EQ(completed_name(entries, "x"), "x");
}

TEST(Folder, NamesAndSizesInWords) {
  EXPECT_EQ(bare_name("scans/ct.nii.gz"), "ct");
  EXPECT_EQ(bare_name("phantom:head"), "head");
  EXPECT_EQ(size_in_words(999), "999 B");
  EXPECT_EQ(size_in_words(999'900), "1.0 MB");
  EXPECT_EQ(size_in_words(25'000'000'000), "25 GB");
}

}  // namespace
}  // namespace voxloupe
