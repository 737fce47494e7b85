#include <gtest/gtest.h>

#include "../fuzz/import_target.h"
#include "../fuzz/parser_targets.h"

namespace sessile::formats {
namespace {

using namespace std::string_literals;

template <typename Body>
Error error_of(Body body) {
  try {
    body();
  } catch (const Error& error) {
    return error;
  }
  return {ErrorKind::kInternal, "nothing was thrown"};
}

std::string reprinted(std::string_view type, std::string_view contents) {
  return print_text({type, parse_message(schema(type), contents)});
}

Tensor counting(const Dims& dims, double first = 0) {
  Tensor tensor(kFloat32, dims);
  for (int64_t i = 0; i < tensor.size(); ++i) tensor.set(i, first + static_cast<double>(i));
  return tensor;
}

void save(MemoryFiles& files, double first, int shard_count) {
  StagedFiles staged(files);
  CheckpointWriter writer(staged, "run/m", shard_count);
  writer.add("a", counting({2}, first), Slice::whole({2}), 0);
  writer.add("b", counting({3}, first), Slice::whole({3}), shard_count - 1);
  writer.commit();
}

TEST(Wire, EncodesEachKindOfField) {
  EXPECT_EQ(wire::Writer().varint(1, 300).bytes(2, "hi").float32(3, 1).take(),
            "\x08\xac\x02\x12\x02hi\x1d\0\0\x80\x3f"s);
}

TEST(Wire, RefusesALengthThatWouldWrapAPointer) {
  EXPECT_EQ(error_of([] { wire::Reader("\x0a\xf0\xff\xff\xff\x0f").next(); }).kind, ErrorKind::kDataLoss);
}

TEST(Checksum, MatchesTheCheckValueOfTheStandard) {
  EXPECT_EQ(crc32c("123456789"), 0xe3069283);
  EXPECT_EQ(crc32c("6789", crc32c("12345")), 0xe3069283);
}

TEST(Snappy, ExpandsEachKindOfElement) { EXPECT_EQ(snappy_decompress(sample_snappy()), "abababaabbcd"); }

TEST(Text, ReadsEverySpelling) {
  const std::string expected = "list {\n  s: \"a\\'\\000\\303\\251\"\n  i: -16\n  i: 8\n  f: 0.1\n  b: true\n}\n";
  EXPECT_EQ(reprinted("AttrValue", expected), expected);
  EXPECT_EQ(reprinted("AttrValue",
                      "\xef\xbb\xbf# Note\r\nlist: <s: 'a\\'' \"\\x00\\u00e9\"; i: [-0x10, 010], f: 1e-1f b: t>"),
            expected);
  EXPECT_EQ(reprinted("AttrValue", "\xff\xfei\0:\0 \0\x37\0"s), "i: 7\n");
}

TEST(Text, NamesTheLineOfAMistake) {
  const auto message = [](const char* text) { return error_of([&] { reprinted("GraphDef", text); }).message; };
  EXPECT_EQ(message("node {\n  inptu: 'x'\n}"), "line 2: a NodeDef has no 'inptu'. Did you mean 'input'?");
  EXPECT_EQ(message("node {\n  name: 'x'\n  name: 'y' }"), "line 3: a NodeDef has 'name' twice");
  EXPECT_NE(message("node { name: 'x'").find("truncated"), std::string::npos);
  EXPECT_NE(message("version: 9223372036854775808").find("64 bits"), std::string::npos);
}

TEST(Text, KeepsUnknownFields) {
  const std::string bytes = wire::Writer().bytes(1, "x").varint(99, 5).take();
  EXPECT_EQ(parse_text(schema("NodeDef"), print_text({"NodeDef", bytes})), bytes);
}

TEST(Text, RefusesEndlessNesting) {
  std::string text;
  for (int i = 0; i < 100'000; ++i) text += "args {";
  EXPECT_EQ(error_of([&] { reprinted("FullTypeDef", text); }).kind, ErrorKind::kDataLoss);
}

Tensor parsed_tensor(const char* text) {
  MemoryAllowance allowance(100);
  return read_tensor({"TensorProto", parse_text(schema("TensorProto"), text)}, allowance);
}

TEST(TensorProto, RepeatsTheLastValue) {
  EXPECT_EQ(parsed_tensor("dtype: DT_INT8 tensor_shape { dim { size: 6 } } int_val: [1, -2]").ints(),
            (Dims{1, -2, -2, -2, -2, -2}));
}

TEST(TensorProto, ChecksSizesBeforeTakingMemory) {
  const auto kind = [](const char* text) { return error_of([&] { parsed_tensor(text); }).kind; };
  EXPECT_EQ(kind("dtype: DT_FLOAT tensor_shape { dim { size: 400000000 } }"), ErrorKind::kResourceExhausted);
  EXPECT_EQ(kind("dtype: DT_FLOAT tensor_shape { dim { size: 400000000 } } tensor_content: 'a'"), ErrorKind::kDataLoss);
  EXPECT_EQ(kind("dtype: DT_FLOAT float_val: [1, 2]"), ErrorKind::kDataLoss);
}

TEST(Checkpoint, ReadsAnySliceOfAnyPartition) {
  MemoryFiles files;
  StagedFiles staged(files);
  CheckpointWriter writer(staged, "m");
  writer.add("w", counting({2, 100}), Slice::parse("3 100 0,2:-"));
  writer.add("w", counting({1, 100}, 200), Slice::parse("3 100 2,1:-"));
  writer.commit();

  const CheckpointReader reader(files, "m");
  EXPECT_EQ(reader.names(), std::vector{"w"s});
  EXPECT_TRUE(reader.read("w").has_same_contents(counting({3, 100})));
  EXPECT_EQ(reader.read("w", Slice::parse("3 100 1,2:70,2")).ints(), (Dims{170, 171, 270, 271}));
}

TEST(Checkpoint, NoticesEveryFlippedByteThatItReads) {
  MemoryFiles files;
  save(files, 1, 1);
  for (auto& [path, bytes] : files.contents) {
    // Of the footer, only the handle of the index and the magic number are read.
    const size_t end = path.ends_with(".index") ? bytes.find("\0\0\0\0\1\0\0\0\0"s) : bytes.size();
    for (size_t i = 0; i < end; ++i) {
      bytes[i] ^= 1;
      const Error error = error_of([&] {
        for (const char* name : {"a", "b"}) CheckpointReader(files, "run/m").read(name);
      });
      EXPECT_EQ(error.kind, ErrorKind::kDataLoss) << path << " at " << i;
      EXPECT_NE(error.message.find(path), std::string::npos) << error.message;
      bytes[i] ^= 1;
    }
  }
}

TEST(Checkpoint, IsWholeWhereverTwoSavesInARowAreKilled) {
  for (int first_kill = 0; first_kill < 18; ++first_kill) {
    for (int second_kill = 0; second_kill < 22; ++second_kill) {
      MemoryFiles files;
      save(files, 10, 2);
      double value = 10;
      for (const auto& [kill, first] : {std::pair(first_kill, 20.0), std::pair(second_kill, 30.0)}) {
        files.changes_left = kill;
        const bool is_saved = error_of([&] { save(files, first, 2); }).kind == ErrorKind::kInternal;
        const CheckpointReader reader(files, "run/m");
        const double found = reader.read("a").number();
        EXPECT_TRUE(found == first || (found == value && !is_saved));
        EXPECT_EQ(reader.read("b").number(), found);
        value = found;
      }
    }
  }
}

TEST(Checkpoint, RemovesTheShardsThatItReplaces) {
  MemoryFiles files;
  save(files, 1, 2);
  save(files, 2, 1);
  EXPECT_EQ(files.list("run"), (std::vector{"m.data-00000-of-00001"s, "m.index"s}));
}

TEST(CheckpointState, KeepsToItsFolder) {
  MemoryFiles files;
  save(files, 1, 1);
  for (const char* stored : {"m", "/home/x/old/m", "C:\\\\old\\\\m", "../elsewhere/m", "old/m"}) {
    files.contents["run/checkpoint"] = "model_checkpoint_path: '"s + stored + "'\r\n";
    EXPECT_EQ(latest_checkpoint(files, "run"), "run/m") << stored;
  }
}

void survive_mutations(const FuzzTarget& target) {
  const std::string sample = target.sample();
  ASSERT_EQ(error_of([&] { target.read(sample); }).message, "nothing was thrown") << target.name;
  uint32_t state = 1;
  const auto random = [&](size_t limit) { return ((state = state * 1664525 + 1013904223) >> 8) % limit; };
  int refused = 0;
  for (int round = 0; round < 200; ++round) {
    std::string input = sample;
    for (size_t left = 1 + random(3); left > 0; --left)
      input[random(input.size())] ^= static_cast<char>(1 << random(8));
    if (round % 8 == 0) input.resize(random(input.size()));
    refused += int{!target.accepts(input)};
  }
  EXPECT_GT(refused, 0) << target.name;
}

TEST(Mutations, LeaveEveryParserStanding) {
  for (const FuzzTarget& target : kParserTargets) survive_mutations(target);
}

TEST(Mutations, LeaveTheImporterStanding) { survive_mutations(kImportTargets[0]); }

}  // namespace
}  // namespace sessile::formats
