#include "homework/io/processes/confinement.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include <fmt/format.h>
#include <grp.h>
#include <pwd.h>
#include <sys/resource.h>
#include <unistd.h>

#include "homework/errors.hpp"

namespace homework {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

constexpr rlim_t largest_file = rlim_t{64} << 20;
/// Where `home` appears under bubblewrap.
const fs::path inner_home = "/scratch";

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

Words bubblewrap(const Confinement& confinement, const fs::path& home, const fs::path& inner_folder) {
  Words words{"bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"};
  const auto add = [&](const Words& more) { words.insert(words.end(), more.begin(), more.end()); };
  add({"--proc", "/proc", "--dev", "/dev", "--bind", home, inner_home, "--bind", home / "tmp", "/tmp"});

  std::vector<fs::path> visible{
      "/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"};
  visible.insert(visible.end(), confinement.visible.begin(), confinement.visible.end());
  for (const fs::path& folder : visible) add({"--ro-bind-try", folder, folder});

  std::vector<fs::path> masked;
  for (const fs::path& secret : confinement.hidden)
    masked.push_back(fs::weakly_canonical(fs::absolute(secret)));
  std::sort(masked.rbegin(), masked.rend());  // what is inside a folder before the folder
  for (const fs::path& secret : masked) {
    for (const fs::path& folder : visible) {
      const fs::path real = fs::weakly_canonical(folder);
      if (!is_within(secret, real) || !fs::exists(secret)) continue;
      const std::string seen = folder / secret.lexically_relative(real);
      add(fs::is_directory(secret) ? Words{"--tmpfs", seen, "--remount-ro", seen}
                                   : Words{"--ro-bind", "/dev/null", seen});
    }
  }
  // These two live in memory, where no limit would count what is written to them.
  add({"--remount-ro", "/dev", "--remount-ro", "/", "--chdir", inner_folder, "--"});
  return words;
}

}  // namespace

ScratchFolder::ScratchFolder() {
  std::string name = fs::canonical(fs::temp_directory_path()) / "pendula-XXXXXX";
  if (::mkdtemp(name.data()) == nullptr)
    throw EnvironmentError(fmt::format("cannot make the folder {}: {}", name, std::strerror(errno)));
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

User user_named(const std::string& name) {
  const passwd* const entry = ::getpwnam(name.c_str());
  if (entry == nullptr) refuse("there is no user '{}'", name);
  if (::geteuid() != 0) refuse("only root can run the submissions as the user '{}'", name);
  return {entry->pw_uid, entry->pw_gid};
}

std::function<void()> Confinement::become_user() const {
  return [other = user] {
    if (other && (::setgroups(0, nullptr) != 0 || ::setgid(other->group) != 0 || ::setuid(other->id) != 0))
      ::_exit(EXIT_FAILURE);
  };
}

void Confinement::hand_over(const fs::path& home) const {
  if (!user) return;
  fs::create_directory(home / "tmp");
  std::vector<fs::path> paths(fs::recursive_directory_iterator(home), {});
  paths.push_back(home);  // last, as from then on the user can change what is in it
  for (const fs::path& path : paths) {
    if (::lchown(path.c_str(), user->id, user->group) != 0)
      throw EnvironmentError(
          fmt::format("cannot hand {} to another user: {}", path.string(), std::strerror(errno)));
  }
}

Launch Confinement::launch(const Words& words, const fs::path& home, const fs::path& folder) const {
  std::error_code ignored;  // an earlier process may have put something else there
  if (fs::is_symlink(home / "tmp")) fs::remove(home / "tmp", ignored);
  fs::create_directory(home / "tmp", ignored);
  const fs::path seen_home = isolated ? inner_home : home;

  Launch made{
      .words = isolated ? bubblewrap(*this, home, inner_home / folder.lexically_relative(home)) : Words(),
      .package = "bubblewrap",
      .output = [](std::string_view) {},
      .environment = environment,
      .folder = isolated ? home : folder,
      .own_group = true};
  made.words.insert(made.words.end(), words.begin(), words.end());

  // Each thread of a BLAS would take its share of the memory limit.
  Words variables{"HOME=" + seen_home.string(), "TMPDIR=" + (seen_home / "tmp").string(), "LC_ALL=C.UTF-8",
                  "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1"};
  for (const char* const name : {"PATH", "LD_LIBRARY_PATH"}) {
    if (const char* const value = std::getenv(name)) variables.push_back(fmt::format("{}={}", name, value));
  }
  made.environment->insert(made.environment->end(), variables.begin(), variables.end());

  made.prepare = [memory = memory_bytes, seconds = processor_seconds, become = become_user()] {
    const auto limit = [](auto resource, rlim_t most) {
      const rlimit both{most, most};
      ::setrlimit(resource, &both);  // fails only if a lower limit holds already
    };
    limit(RLIMIT_AS, memory);
    limit(RLIMIT_CPU, seconds);
    limit(RLIMIT_FSIZE, largest_file);
    limit(RLIMIT_CORE, 0);
    become();
  };
  return made;
}

std::string why_no_isolation(std::optional<User> user) {
  const ScratchFolder home;
  const Confinement confinement{.isolated = true, .user = user};
  confinement.hand_over(home.path());
  try {
    Process(confinement.launch({"/bin/sh", "-c", ":"}, home.path(), home.path())).finish();
  } catch (const EnvironmentError& error) {
    if (find_program("bwrap").empty()) return error.what();
    return fmt::format(
        "{}. On Ubuntu 24.04 and later, AppArmor stops it until its profile bwrap-userns-restrict, from the "
        "package apparmor-profiles, is loaded. A container must allow user namespaces",
        error.what());
  }
  return {};
}

}  // namespace homework
