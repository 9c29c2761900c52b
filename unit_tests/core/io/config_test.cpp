#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <dashi/core/io/config.hpp>
#include <dashi/core/io/formula.hpp>
#include <dashi/core/run/cadence.hpp>
#include <numbers>
#include <random>

namespace dashi {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Schema test_schema() {
  Schema schema;
  schema.problem("tube", "A tube", {{"gas.gamma", "2"}});
  schema.problem("blast", "A blast");
  schema.real("blast.energy", "").above(0).required().only_for("blast");
  schema.integer("grid.cells", "").at_least(1).defaults_to(8).frozen();
  schema.real("gas.gamma", "").above(1).defaults_to(1.4);
  schema.real("gas.drift", "");
  schema.real("centre", "").list(3, 3).frozen();
  schema.boolean("verbose", "").defaults_to(false);
  schema.text("walls", "").one_of({"mirror", "reflect"}).list(1, 2);
  schema.path("folder", "").defaults_to("data");
  schema.duration("wall", "");
  schema.formula("heating", "");
  schema.formula("constants.*", "");
  Schema hole;
  hole.real("mass", "").above(0).required();
  hole.real("spin", "").list(3, 3).defaults_to("[0, 0, 0]");
  schema.records("holes", "", hole).frozen();
  return schema;
}

Config read(const std::string& yaml, const std::vector<std::string>& overrides = {}) {
  return {test_schema(), {yaml, "/no/where/run.yaml"}, overrides};
}

std::string refusal(const std::string& yaml, const std::vector<std::string>& overrides = {}) try {
  read(yaml, overrides);
  return "accepted";
} catch (const InputError& error) {
  return error.what();
}

TEST(Config, TakesTheCommandLineThenTheFileThenTheProblemThenTheSchema) {
  EXPECT_EQ(read("").real("gas.gamma"), 1.4);
  EXPECT_EQ(read("", {"problem=tube"}).real("gas.gamma"), 2);
  EXPECT_EQ(read("gas: {gamma: 3}", {"problem=tube"}).real("gas.gamma"), 3);
  EXPECT_EQ(read("gas: {gamma: 3}", {"problem=tube", "gas.gamma=5", "gas.gamma=4"}).real("gas.gamma"), 4);
  EXPECT_EQ(read("gas: {gamma: 3}", {"gas.gamma=~"}).real("gas.gamma"), 1.4);
}

TEST(Config, ReadsFilesAsPeopleSaveThem) {
  const std::string clean = read("grid:\n  cells: 64\ngas:\n  drift: 0.001\nverbose: true\n").yaml();
  for (const char* typed :
       {"\xEF\xBB\xBFgrid:\r\n  cells: 064\r\ngas:\r\n  drift: 1.e-3\r\nverbose: True\r\nblast:\r\n",
        "---\ngrid.cells: +64\n\t\n\t# note\ngas: {drift: 1.D-3}\nverbose: YES # on\n...\n",
        "grid:\n  cells: '64'\ngas:\n  drift:\t.001\nverbose: on\n---\n",
        "grid:\r  cells: 64\rgas:\r  drift: 1e-3\rverbose: 1\r",
        "  grid:\n    cells: 6.4e1\n  gas:\n    drift: 1E-3\n  verbose: TRUE"}) {
    EXPECT_EQ(read(typed).yaml(), clean) << typed;
  }
  std::string utf16 = "\xFF\xFE";
  for (const char letter : clean) utf16 += {letter, '\0'};
  EXPECT_EQ(read(utf16).yaml(), clean);
}

TEST(Config, NamesTheFileLineKeyAndCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"gas:\n  gama: 2", "run.yaml:2: unknown key \"gas.gama\"; the nearest valid key is gas.gamma"},
      {"grid:\n  drift: 2", "the nearest valid key is gas.drift"},
      {"\ngird:\n  cells: 2", "run.yaml:2: unknown key \"gird\"; the nearest valid key is grid"},
      {"gas:\n  gamma: 2\n  gamma: 3", "run.yaml:3: gas.gamma: repeated; it is first given on line 2"},
      {"gas:\n  gamma: 2\ngas:\n  drift: 3", "run.yaml:3: gas: repeated"},
      {"gas:\n  gamma: 2\ngas.gamma: 3", "run.yaml:3: gas.gamma: repeated"},
      {"gas:\n\tgamma: 2", "run.yaml:2: a tab"},
      {"gas:\n  gamma: 1", "run.yaml:2: gas.gamma: \"1\" is not valid: expected real > 1"},
      {"gas:\n  gamma: 1,4", "write a decimal point"},
      {"gas:\n  drift: .nan", "gas.drift: \".nan\" is not valid"},
      {"gas:\n  drift: inf", "gas.drift: \"inf\" is not valid"},
      {"gas:\n  drift: 1e999", "is not valid"},
      {"gas:\n  gamma:\n", "run.yaml:2: gas.gamma: expected real > 1, but found nothing"},
      {"gas:\n  gamma:2", "run.yaml:1: gas: expected lines of 'key: value'"},
      {"grid: {cells: 6.5}", "expected integer >= 1"},
      {"grid: {cells: 99999999999999999999}", "expected integer >= 1"},
      {"grid: {cells: [1]}", "but found a list"},
      {"verbose: maybe", "expected true or false"},
      {"walls: [mirror, reflekt]", "the nearest is reflect"},
      {"centre: [1, 2]", "centre: expected list of 3, each real, but found 2"},
      {"holes:\n- mass: 1\n- spin: [0, 0, 1]", "run.yaml:3: holes[1].mass: missing"},
      {"holes:\n- mas: 1", "the nearest valid key is holes[0].mass"},
      {"problem: blast", "blast.energy: missing"},
      {"wall: 10:30", "11:50:00"},
      {"folder: \"data\nverbose: true\n", "a quote is never closed"},
      {"verbose: true\n---\nwall: 1", "run.yaml:3: not valid as a config: a second document"},
      {"centre: [1, 2\nwall: 1", "not valid as a config"},
      {"heating: x > 0 ? 1 : 2", "at \"heating: x > 0 ? 1 : 2\""},
      {"verbose:\xC2\xA0on\nwall: 1", "not valid as a config"},
      {"heating: \xC2\xA0x: 1", "no-break space"},
      {"gas:\n  gamma:2\n  drift: 1", "a space follows each key's colon"},
      {",", "not valid as a config"},
      {"centre: " + std::string(100000, '['), "nested more than 16 levels"},
      {"centre: &a [*a, *a, *a]", "but found a list"},
  };
  for (const auto& [yaml, message] : cases) EXPECT_THAT(refusal(yaml), HasSubstr(message));
  EXPECT_THAT(refusal("", {"grid.cell=3"}), HasSubstr("command line: unknown key \"grid.cell\""));
  EXPECT_THAT(refusal("", {"grid.cells="}), HasSubstr("command line: grid.cells"));
  EXPECT_THAT(refusal("", {"grid.cells"}), HasSubstr("key=value"));
}

TEST(Config, RefusesAnEndlessOrMissingFile) {
  EXPECT_THAT([] { read_config_file("/dev/zero"); }, testing::ThrowsMessage<InputError>(HasSubstr("1048576 bytes")));
  EXPECT_THAT([] { read_config_file("/no/where"); }, testing::ThrowsMessage<InputError>(HasSubstr("/no/where")));
  EXPECT_THROW(read_config_file("/"), InputError);
}

TEST(Config, ReadsListsRecordsDurationsAndPaths) {
  const Config config = read("walls: mirror\nholes: [{mass: 2}, {mass: 3, spin: [0, 0, .5]}]", {"centre=[1,2,3]"});
  EXPECT_THAT(config.texts("walls"), ElementsAre("mirror"));
  EXPECT_THAT(config.reals("centre"), ElementsAre(1, 2, 3));
  EXPECT_THAT(config.records("holes").at(0).reals("spin"), ElementsAre(0, 0, 0));
  EXPECT_EQ(config.records("holes").at(1).real("mass"), 3);
  for (const char* wall : {"93600", "26h", "1560 min", "26:00:00", "1-02:00:00", "9.36e4s"}) {
    EXPECT_EQ(read("", {std::string("wall=") + wall}).real("wall"), 93600) << wall;
  }
  EXPECT_EQ(config.text("folder"), "/no/where/data");
  EXPECT_EQ(read("folder: ../out").text("folder"), "/no/out");
  EXPECT_EQ(read("", {"folder=a #b: [c"}).text("folder"), std::filesystem::current_path() / "a #b: [c");
}

TEST(Config, WarnsOfAnotherProblemsKeys) {
  const Config config = read("problem: tube\nblast:\n  energy: 1");
  EXPECT_FALSE(config.has("blast.energy"));
  EXPECT_THAT(config.warnings(), ElementsAre(HasSubstr("run.yaml:3: blast.energy: ignored")));
}

TEST(Config, ReloadsToTheSameBits) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const double value = trial == 0 ? -0.0 : std::bit_cast<double>(random());
    if (!std::isfinite(value)) continue;
    const Config first = read("holes: [{mass: 1e-5}]\nconstants: {a: 'x > 0 ? 1 : 2'}",
                              {fmt::format("gas.drift={:.17g}", value), "folder=it's \"odd\": #1", "heating=-a*y"});
    const Config second(test_schema(), {first.yaml(), "/else/where/saved.yaml"});
    ASSERT_EQ(std::bit_cast<std::uint64_t>(second.real("gas.drift")), std::bit_cast<std::uint64_t>(value));
    ASSERT_EQ(second.yaml(), first.yaml());
    ASSERT_THAT(first.yaml(), HasSubstr("mass: 1.0e-05"));
  }
}

TEST(Config, RefusesAChangeToAFrozenKeyOnly) {
  const std::string yaml = "centre: [1, 2, 3]\nholes: [{mass: 1}]";
  const ConfigText saved{read(yaml).yaml(), "snapshot"};
  EXPECT_NO_THROW(read(yaml, {"gas.gamma=3", "centre=[1.0, 2e0, 03]"}).require_frozen_keys_of(saved));
  for (const std::string change : {"grid.cells=9", "centre=[1,2,4]", "centre=~", "holes=[{mass: 2}]", "problem=tube"}) {
    EXPECT_THAT([&] { read(yaml, {change}).require_frozen_keys_of(saved); },
                testing::ThrowsMessage<InputError>(HasSubstr(change.substr(0, change.find('=')) + ": cannot change")));
  }
}

TEST(Formula, UsesPositionAndConstantsInAnyOrder) {
  const Config config = read("heating: a * r - x**2 + (z >= 1)\nconstants: {a: 2 * b, b: pi, r: sqrt(x^2 + y^2)}");
  Formula heating(config, "heating");
  EXPECT_DOUBLE_EQ(heating(3, 4, 0), 10 * std::numbers::pi - 9);
  EXPECT_DOUBLE_EQ(heating(0, 1, 1), 2 * std::numbers::pi + 1);
  EXPECT_EQ(Formula(read("heating: -x^2"), "heating")(3, 0, 0), -9);
  EXPECT_EQ(Formula(read("heating: _pi"), "heating")(0, 0, 0), std::numbers::pi);
}

TEST(Formula, RefusesWhatWouldBeMisread) {
  EXPECT_THAT(refusal("\nheating: sin(x"), HasSubstr("run.yaml:2: heating: \"sin(x\" is not a valid formula"));
  EXPECT_THAT(refusal("heating: 2 * t"), HasSubstr("unknown name \"t\""));
  EXPECT_THAT(refusal("heating: 1,5"), HasSubstr("decimal point"));
  EXPECT_THAT(refusal("heating: (x = 0) * 2"), HasSubstr("'=='"));
  EXPECT_THAT(refusal("constants: {a: b, b: a}"), HasSubstr("in terms of itself"));
  EXPECT_THAT(refusal("constants: {x: 1}"), HasSubstr("constants.x: this name is built in"));
}

TEST(Cadence, AgreesWithACounterOfOutputTimes) {
  for (const double dt : {0.01, 0.025, 0.1 / 3}) {
    const Cadence cadence{0, 0.1};
    int written = 0;
    for (Moment now; now.step < 5000; now = {now.step + 1, now.time + dt, now.time}) {
      const bool due = now.time >= written * cadence.dt;
      ASSERT_EQ(cadence.is_due(now), due) << now.step;
      written += due ? 1 : 0;
    }
  }
}

}  // namespace
}  // namespace dashi
