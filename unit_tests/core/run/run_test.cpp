#include <gmock/gmock.h>
#include <sys/resource.h>

#include <dashi/core/io/file.hpp>
#include <dashi/core/io/series.hpp>
#include <dashi/core/io/snapshot_header.hpp>
#include <fstream>
#include <numeric>
#include <sstream>

#include "toy_solver.hpp"

namespace dashi {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using Arguments = std::vector<std::string>;

constexpr const char* base_config = R"(problem: wave
grid: {i_size: 7, j_size: 6, k_size: 5}
boundary: {x: [fixed, reflect], y: fixed, z: [mirror, fixed]}
time: {tend: 0.1, dt_output: 0.03}
io:
  history: {steps: 2}
  profile: {axis: z, steps: 3}
  extracts: [{name: mid, y: 0.4, variables: w, steps: 5}]
)";

std::string text_of(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

std::vector<double> values_of(const fs::path& path, const std::string& dataset) {
  const Hdf5File file(path, Hdf5File::Mode::read);
  const Shape shape = file.shape(dataset);
  std::vector<double> values(std::accumulate(shape.begin(), shape.end(), Index{1}, std::multiplies<>()));
  file.read(dataset, Shape(shape.size(), 0), shape, Element::float64, values.data());
  return values;
}

Moment moment_of(const fs::path& path) { return read_checkpoint_header(Hdf5File(path, Hdf5File::Mode::read)).moment; }

/// Every file of a folder, without the config, which names the folder.
std::map<std::string, std::string> contents_of(const fs::path& folder) {
  std::map<std::string, std::string> contents;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const fs::path& path = entry.path();
    if (path.filename() == "resolved.yaml") continue;
    std::string& content = contents[path.filename().string()];
    if (path.extension() != ".h5") {
      content = text_of(path);
      continue;
    }
    const Hdf5File file(path, Hdf5File::Mode::read);
    content = fmt::format("{} {}", file.integer("/", "step"), file.real("/", "time"));
    for (const std::string& name : file.names()) {
      for (const double value : values_of(path, name == "restart" ? "restart/checksums" : name))
        content += fmt::format(" {}", value);
    }
  }
  return contents;
}

struct Result {
  int status = 0;
  std::string out, err;
};

class Running : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = (fs::temp_directory_path() / "dashi-test-XXXXXX").string();
    alone([&] { ASSERT_NE(mkdtemp(name.data()), nullptr); });
    broadcast("test::folder", world_, name);
    root_ = fs::canonical(name);
    use_config(base_config);
  }

  void TearDown() override {
    alone([&] { fs::remove_all(root_); });
  }

  void alone(const std::function<void()>& work) const {
    barrier("test::before", world_);
    if (world_.rank() == 0) work();
    barrier("test::after", world_);
  }

  void use_config(const std::string& yaml) const {
    alone([&] { std::ofstream(root_ / "run.yaml") << yaml; });
  }

  Result run_on(const Communicator& comm, const std::string& folder, Arguments arguments) const {
    arguments.insert(arguments.begin(), {(root_ / "run.yaml").string(), "io.save_dir=" + (root_ / folder).string()});
    std::ostringstream out, err;
    const int status = run_program(application_, arguments, out, err, comm);
    return {status, out.str(), err.str()};
  }

  /// On every rank; each gets what rank 0 printed.
  Result run(const std::string& folder, const Arguments& arguments = {}, int status = 0) const {
    barrier("test::run", world_);
    Result result = run_on(world_, folder, arguments);
    broadcast("test::out", world_, result.out);
    broadcast("test::err", world_, result.err);
    EXPECT_EQ(result.status, status) << result.err;
    return result;
  }

  void run_on_one_rank(const std::string& folder, const Arguments& arguments = {}) const {
    alone([&] { EXPECT_EQ(run_on(Communicator::self(), folder, arguments).status, 0); });
  }

  Series snapshots(const std::string& folder) const { return {root_ / folder, "snapshot"}; }

  Application application_ = toy::application();
  Communicator world_ = Communicator::world();
  fs::path root_;
};

TEST_F(Running, WritesSnapshotsOnScheduleAndLandsOnTheEnd) {
  EXPECT_THAT(run("a").out, testing::ContainsRegex("\n[0-9]+ cell-steps/s\n$"));
  ASSERT_THAT(snapshots("a").numbers(), ElementsAre(0, 1, 2, 3, 4));
  for (int n = 1; n < 4; ++n) {
    const Moment moment = moment_of(snapshots("a").file(n));
    EXPECT_LT(moment.previous_time, n * 0.03);
    EXPECT_GE(moment.time, n * 0.03);
  }
  const Moment last = moment_of(snapshots("a").file(4));
  EXPECT_EQ(last.time, 0.1);
  const std::string history = text_of(root_ / "a/history.csv");
  EXPECT_THAT(history, testing::StartsWith("step,time,dt,\"least \"\"u\"\", anywhere\"\n0,0,0,"));
  EXPECT_THAT(history, HasSubstr(fmt::format("\n{},0.1,{},", last.step, last.dt)));

  run("b", {"time.dt_output=0.007"});
  EXPECT_EQ(values_of(snapshots("b").file(snapshots("b").numbers().back()), "u"),
            values_of(snapshots("a").file(4), "u"));
}

TEST_F(Running, StoresValuesWithXFastestAndSlicesAtTheirPlane) {
  run("a", {"time.max_steps=0"});
  ASSERT_THAT(snapshots("a").numbers(), ElementsAre(0));
  const fs::path file = snapshots("a").file(0), slice = root_ / "a/extract.mid.00000000.h5";
  const std::vector<double> w = values_of(file, "w"), x = values_of(file, "x"), y = values_of(file, "y"),
                            z = values_of(file, "z");
  const std::vector<double> cut = values_of(slice, "w");
  EXPECT_THAT(Hdf5File(file, Hdf5File::Mode::read).shape("w"), ElementsAre(5, 6, 7));
  EXPECT_THAT(Hdf5File(slice, Hdf5File::Mode::read).names(), ElementsAre("w", "x", "y", "z"));
  EXPECT_THAT(values_of(slice, "y"), ElementsAre(y[2]));
  EXPECT_DOUBLE_EQ(z[4], 0.9);
  toy::for_cells(box_of_size({7, 6, 5}), [&](const Index3& at) {
    const double value = w[at[0] + 7 * (at[1] + 6 * at[2])];
    EXPECT_EQ(value, static_cast<Real>(x[at[0]] + 10 * y[at[1]] + 100 * z[at[2]]));
    EXPECT_TRUE(at[1] != 2 || cut[at[0] + 7 * at[2]] == static_cast<float>(value));
  });
  EXPECT_THAT(text_of(root_ / "a/snapshot.xdmf"), HasSubstr("Dimensions=\"5 6 7\">snapshot.00000000.h5:/w<"));
}

TEST_F(Running, WritesMeansOverPlanes) {
  run("a", {"time.max_steps=0", "initial.u=1", "initial.w=z > 0.8 ? (y > 0.5) : 3"});
  EXPECT_THAT(text_of(root_ / "a/profile_z.csv"), testing::AllOf(testing::StartsWith("step,time,z,u,w\n0,0,0.1,1,3\n"),
                                                                 testing::EndsWith("0,0,0.9,1,0.5\n")));
}

TEST_F(Running, ResumesFromEveryStepOnOtherRanksToTheSameFolder) {
  for (const Arguments& shape :
       {Arguments{"io.continue=true"}, {"io.continue=true", "grid.i_size=1", "grid.k_size=9"}}) {
    const std::string whole = fmt::format("whole{}", shape.size()), pieces = fmt::format("pieces{}", shape.size());
    run(whole, shape);
    for (int step = 0; step < 12; ++step) {
      Arguments arguments = shape;
      arguments.push_back(fmt::format("time.max_steps={}", step));
      if (step % 2 == 0) run_on_one_rank(pieces, arguments);
      if (step % 2 == 1) run(pieces, arguments);
    }
    run(pieces, shape);
    EXPECT_EQ(contents_of(root_ / pieces), contents_of(root_ / whole));
    run(pieces, shape);
    EXPECT_EQ(contents_of(root_ / pieces), contents_of(root_ / whole));
  }
}

TEST_F(Running, DropsWhatAKilledRunWroteAfterItsCheckpoint) {
  run("whole");
  run("killed");
  alone([&] {
    for (const int number : {2, 3, 4}) fs::remove(snapshots("killed").file(number));
    std::ofstream(partial_name(snapshots("killed").file(2))) << "half";
    std::ofstream(root_ / "killed/history.csv", std::ios::app) << "1";
  });
  run("killed", {"io.continue=true"});
  EXPECT_EQ(contents_of(root_ / "killed"), contents_of(root_ / "whole"));
}

TEST_F(Running, StopsWithACheckpointOnASignalToOneRankOrTheWallClock) {
  run("whole");
  for (const int signal : {SIGTERM, SIGINT, SIGUSR1}) {
    run("a", {"io.continue=true", "fault.kind=signal", "fault.step=3", fmt::format("fault.signal={}", signal)}, 75);
  }
  EXPECT_THAT(run("a", {"io.continue=true", "time.max_wall=1e-6"}, 75).out, HasSubstr("time.max_wall at step 10,"));
  run("a", {"io.continue=true", "time.max_wall=1h"});
  EXPECT_EQ(contents_of(root_ / "a"), contents_of(root_ / "whole"));
}

TEST_F(Running, FallsBackPastDamagedSnapshotsAndKeepsThem) {
  run("whole");
  run("a");
  alone([&] {
    fs::resize_file(snapshots("a").file(4), 3000);
    // One byte of the last value of u, and one of the time.
    const auto flip = [&](int number, auto value) {
      const fs::path file = snapshots("a").file(number);
      const std::string bytes(reinterpret_cast<const char*>(&value), sizeof value);
      File(file).write_at(static_cast<Index>(text_of(file).find(bytes)),
                          std::string(1, static_cast<char>(bytes[0] ^ 1)));
    };
    flip(3, static_cast<Real>(values_of(snapshots("a").file(3), "u").back()));
    flip(2, moment_of(snapshots("a").file(2)).time);
  });
  const Result result = run("a", {"io.continue=true"});
  EXPECT_THAT(result.err, HasSubstr("snapshot.00000003.h5: corrupt: u fails its checksum"));
  EXPECT_THAT(result.out, HasSubstr("Resumed from " + snapshots("a").file(1).string()));
  alone([&] {
    for (const int number : {2, 3, 4}) EXPECT_TRUE(fs::remove(snapshots("a").file(number) += ".damaged"));
  });
  EXPECT_EQ(contents_of(root_ / "a"), contents_of(root_ / "whole"));

  run("b", {"time.max_steps=0"});
  alone([&] { fs::resize_file(snapshots("b").file(0), 0); });
  EXPECT_THAT(run("b", {"io.continue=true"}, 2).err, HasSubstr("no snapshot is whole"));
  EXPECT_THAT(snapshots("b").numbers(), ElementsAre(0));

  run("c", {"time.max_steps=0"});
  alone([&] {
    const std::vector<double> x = values_of(snapshots("c").file(0), "x");
    const std::string bytes(reinterpret_cast<const char*>(x.data()), x.size() * sizeof(double));
    File(snapshots("c").file(0)).write_at(static_cast<Index>(text_of(snapshots("c").file(0)).find(bytes)), "mischief");
  });
  EXPECT_THAT(run("c", {"io.continue=true"}, 2).err, HasSubstr("x does not hold the cell centres"));
}

TEST_F(Running, KeepsEarlierSnapshotsWhenAWriteFailsOnOneRank) {
  run("a", {"time.max_steps=4"});
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit small{3000, before.rlim_max};
  if (world_.rank() == world_.size() - 1) setrlimit(RLIMIT_FSIZE, &small);
  const Result result = run_on(world_, "a", {"io.continue=true", "io.extracts=[]"});
  setrlimit(RLIMIT_FSIZE, &before);
  EXPECT_EQ(result.status, 1);
  alone([&] { EXPECT_THAT(result.err, HasSubstr("snapshot.00000002.h5 was not written")); });
  EXPECT_FALSE(fs::exists(partial_name(snapshots("a").file(2))));
  run("a", {"io.continue=true"});
  run("whole");
  EXPECT_EQ(contents_of(root_ / "a"), contents_of(root_ / "whole"));
}

TEST_F(Running, OverwritesNothingUnlessAsked) {
  run("a");
  alone([&] { std::ofstream(root_ / "a/notes.txt") << "mine"; });
  const auto before = contents_of(root_ / "a");
  EXPECT_THAT(run("a", {}, 2).err, HasSubstr("io.continue=true"));
  EXPECT_THAT(run("a", {"io.continue=true", "grid.j_size=9"}, 2).err, HasSubstr("grid.j_size: cannot change"));
  EXPECT_THAT(run("a", {"io.continue=true", "boundary.y=mirror"}, 2).err, HasSubstr("boundary.y: cannot change"));
  EXPECT_THAT(run("a", {"io.overwrite=true", "initial.file=" + snapshots("a").file(1).string()}, 2).err,
              HasSubstr("would delete initial.file"));
  application_.name = "other";
  EXPECT_THAT(run("a", {"io.continue=true"}, 2).err, HasSubstr("another solver, toy"));
  application_.name = "toy";
  std::optional<File> rival;
  alone([&] { EXPECT_EQ(rival.emplace(root_ / "a/.lock").try_lock(), File::Lock::taken); });
  EXPECT_THAT(run("a", {"io.overwrite=true"}, 2).err, HasSubstr("another run"));
  rival.reset();
  EXPECT_EQ(contents_of(root_ / "a"), before);

  run("a", {"io.overwrite=true", "initial.u=-1"}, 1);
  EXPECT_EQ(snapshots("a").numbers().size(), 5);
  run("a", {"io.overwrite=true", "time.max_steps=1"});
  EXPECT_THAT(snapshots("a").numbers(), ElementsAre(0, 1));
  EXPECT_THAT(text_of(root_ / "a/resolved.yaml"), HasSubstr("overwrite: false"));
  EXPECT_EQ(text_of(root_ / "a/notes.txt"), "mine");
  EXPECT_THAT(run("a/notes.txt/b", {}, 2).err, HasSubstr("notes.txt/b"));
}

TEST_F(Running, DumpsAFailedStateWhereNoResumeFindsIt) {
  EXPECT_THAT(run("a", {"fault.kind=nan", "fault.step=6"}, 1).err,
              testing::ContainsRegex("at step 6, t = .*: u is nan\n.*dump.00000006.h5"));
  EXPECT_TRUE(std::isnan(
      std::ranges::max(values_of(root_ / "a/dump.00000006.h5", "u"), {}, [](double u) { return std::isnan(u); })));
  EXPECT_THAT(run("a", {"io.continue=true", "fault.kind=collapse", "fault.step=2"}, 1).err,
              testing::ContainsRegex("collapsed.*\n.*dump.00000006.2.h5"));
  EXPECT_THAT(snapshots("a").numbers(), ElementsAre(0, 1));

  EXPECT_THAT(run("b", {"initial.u=x - 0.5"}, 1).err, HasSubstr("at step 0"));
  EXPECT_THAT(run("b", {"initial.w=sqrt(x)"}, 1).err, testing::ContainsRegex("initial.w: .*nan in cell .-2, -2, 0."));
  EXPECT_THAT(snapshots("b").numbers(), ElementsAre());
  run("b");
}

TEST_F(Running, EndsEveryRankWithOneMessageWhenOneFails) {
  const std::string rank = world_.size() > 1 ? fmt::format("rank {}: ", world_.size() - 1) : "";
  EXPECT_EQ(run("a", {"fault.kind=exception", "fault.step=2"}, 1).err, "toy: error: " + rank + "the toy broke\n");
  EXPECT_EQ(run("b", {"fault.kind=allocation"}, 1).err, "toy: error: " + rank + "out of memory\n");
}

// Ends the process, so CMakeLists.txt runs it apart.
TEST_F(Running, DISABLED_AbortsRanksThatWaitForTheHaloOfOneThatFailed) {
  alone([&] { fs::remove_all(root_); });
  run_program(
      application_,
      {"/dev/null", "problem=wave", "grid.i_size=8", "time.tend=1", "io.enabled=false", "fault.kind=before_halo"},
      std::cout, std::cerr);
}

TEST_F(Running, CheckpointsByTheWallClockWithoutChangingTheFolder) {
  run("whole");
  run("a", {"io.checkpoint_wall=1e-9", "fault.kind=exception", "fault.step=7"}, 1);
  const Result resumed = run("a", {"io.continue=true", "io.checkpoint_wall=1e-9"});
  EXPECT_THAT(resumed.out, HasSubstr("at step 6,"));
  EXPECT_THAT(resumed.out, HasSubstr("fault.kind was exception, and is none"));
  EXPECT_EQ(contents_of(root_ / "a"), contents_of(root_ / "whole"));
}

TEST_F(Running, StartsFromAFileAndFormulasAndResumesWithoutTheFile) {
  run("a");
  const fs::path file = root_ / "start.h5";
  alone([&] { fs::copy(snapshots("a").file(2), file); });
  const Arguments arguments{"problem=~", "initial.file=" + file.string(), "initial.w=k * x", "constants.k=7",
                            "io.continue=true"};
  Arguments first = arguments;
  first.emplace_back("time.max_steps=0");
  run("b", first);
  const fs::path start = snapshots("b").file(0);
  const std::vector<double> u = values_of(start, "u");
  EXPECT_EQ(u, values_of(file, "u"));
  EXPECT_EQ(moment_of(start).time, 0);
  // Shape [variable, 5, 6, 2]: u takes the nearest cell's value, and w the formula's.
  const std::vector<double> ghosts = values_of(start, "restart/ghosts_x_low");
  EXPECT_THAT(std::vector(ghosts.begin(), ghosts.begin() + 4), ElementsAre(u[0], u[0], u[7], u[7]));
  EXPECT_FLOAT_EQ(static_cast<float>(ghosts[60]), -1.5F);
  EXPECT_THAT(run("c", {"initial.file=" + file.string(), "grid.i_size=8"}, 2).err, HasSubstr("u has shape [5, 6, 7]"));
  alone([&] { fs::remove(file); });
  run("b", arguments);
  EXPECT_THAT(run("c", arguments, 2).err, HasSubstr("start.h5"));
}

TEST_F(Running, WritesNothingWhenCheckingDisabledOrRefused) {
  const std::string resolved = run("a", {"--check"}).out;
  EXPECT_THAT(resolved, HasSubstr("# 7 x 6 x 5 cells, split"));
  EXPECT_THAT(run("a", {"io.enabled=false"}).out, testing::EndsWith(" cell-steps/s\n"));
  const std::vector<std::pair<Arguments, std::string>> refused{
      {{"grid.i_size=1e9", "grid.j_size=1e9", "grid.k_size=1e9"}, "PiB of memory"},
      {{"grid.y_max=0"}, "grid.y_max: grid.y_min (0) must be less"},
      {{"grid.margin=1"}, "needs 2 ghost layers"},
      {{"mpi.x_procs=7"}, "mpi.x_procs"},
      {{"problem=~"}, "problem: missing"},
      {{"time.tend=~"}, "time.tend: missing"},
      {{"io.extracts=[{name: ../up}]"}, "io.extracts[0].name"},
      {{"io.extracts=[{name: a, z: 2}]"}, "outside the box"},
      {{"--chek"}, "--chek"},
  };
  for (const auto& [arguments, message] : refused) EXPECT_THAT(run("a", arguments, 2).err, HasSubstr(message));
  use_config(resolved);
  EXPECT_EQ(run("a", {"--check"}).out, resolved);
  EXPECT_THAT(run("a", {"--help"}).out, HasSubstr("fault.kind"));
  EXPECT_THAT(run("a", {"--version"}).out, HasSubstr("precision: " DASHI_PRECISION_NAME));
  EXPECT_FALSE(fs::exists(root_ / "a"));
}

TEST_F(Running, SettlesBoundariesAndTheSplit) {
  const auto setup = [&](const std::string& yaml, const Arguments& arguments = {}) {
    return make_setup(application_, {"problem: walled\ngrid: {i_size: 8, j_size: 8}\n" + yaml}, arguments);
  };
  EXPECT_EQ(setup("").grid.boundaries[0][0], Rule::periodic);
  EXPECT_EQ(setup("").grid.boundaries[1][1], Rule::reflect);
  EXPECT_EQ(setup("domain.periodic.x: false").grid.boundaries[0][0], Rule::mirror);
  EXPECT_EQ(setup("domain.periodic.y: true").grid.boundaries[1][0], Rule::periodic);
  EXPECT_THAT(setup("boundary.x: [fixed, mirror]").grid.boundaries[0], ElementsAre(Rule::fixed, Rule::mirror));
  EXPECT_THROW(setup("domain.periodic.x: true", {"boundary.x=fixed"}), InputError);
  EXPECT_THAT(setup("mpi: {x_procs: 2, y_procs: 1, z_procs: 1}").config.warnings(),
              ElementsAre(HasSubstr("for 2 rank(s)")));
  EXPECT_EQ(setup(fmt::format("mpi.x_procs: {}", world_.size())).grid.decomposition.parts[0], world_.size());
}

}  // namespace
}  // namespace dashi
