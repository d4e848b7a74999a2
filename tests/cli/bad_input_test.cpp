#include <random>

#include <llvm/Support/MemoryBuffer.h>

#include "linkdoctor/host/message.h"
#include "sandbox.h"

namespace linkdoctor {
namespace {

using testing::HasSubstr;

class BadInput : public testing::Test {
 protected:
  void SetUp() override { sandbox_.buildChain(); }

  /// Under a cap on time and memory, the program must end by itself. Returns all that it printed.
  std::string survive(const std::string& words) const {
#ifdef __SANITIZE_ADDRESS__
    const std::string cap;  // The sanitizer reserves terabytes of addresses.
#else
    const std::string cap = "ulimit -v 4000000; ";
#endif
    const ShellResult result = sandbox_.run(cap + "timeout 20 linkdoctor analyze " + words);
    EXPECT_LE(result.status, 2) << words << '\n' << result.errors;
    EXPECT_THAT(result.errors, testing::Not(testing::AnyOf(HasSubstr("LLVM ERROR"), HasSubstr("Sanitizer"),
                                                           HasSubstr("bad_alloc"))));
    return result.out + result.errors;
  }

  /// Overwrites, drops and cuts off bytes of a file, in seeded ways.
  void damage(const std::string& name, const std::string& words) const {
    const char* asked = std::getenv("LINKDOCTOR_DAMAGE_ROUNDS");
    const int rounds = asked != nullptr ? std::stoi(asked) : 80;
    const std::string whole = llvm::MemoryBuffer::getFile(sandbox_.pathOf(name)).get()->getBuffer().str();
    for (int seed = 1; seed <= rounds && !HasFailure(); ++seed) {
      std::mt19937 random(seed);
      std::string bytes = whole;
      for (size_t count = 1 + random() % 12; count > 0; --count) {
        const size_t at = random() % bytes.size();
        bytes[at] = random() % 2 == 0 ? static_cast<char>(random()) : whole[random() % whole.size()];
      }
      if (seed % 10 == 0) bytes.resize(random() % bytes.size());
      if (seed % 10 == 1) bytes.erase(random() % bytes.size(), 1 + random() % 8);
      sandbox_.write(name, bytes);
      SCOPED_TRACE(message("{0}, seed {1}", name, seed));
      survive(words);
    }
  }

  Sandbox sandbox_;
};

TEST_F(BadInput, AResponseFileThatNamesItself) {
  sandbox_.write("loop.rsp", "@loop.rsp @loop.rsp");
  EXPECT_THAT(survive("-- cc main.o @loop.rsp"), HasSubstr("loop.rsp"));
}

TEST_F(BadInput, ANinjaFileThatIncludesItself) {
  sandbox_.write("build.ninja", "include build.ninja\ninclude build.ninja\n");
  EXPECT_THAT(survive("build.ninja"), HasSubstr("error: "));
}

TEST_F(BadInput, AVariableThatExpandsWithoutEnd) {
  std::string text = "a = 0123456789\n";
  for (int i = 0; i < 60; ++i) text += "a = $a$a\n";
  sandbox_.write("build.ninja", text + "rule link\n  command = cc $a\nbuild app: link main.o\n");
  EXPECT_THAT(survive("build.ninja"), HasSubstr("error: "));
  sandbox_.write(
      "build.ninja",
      "rule link\n  command = cc $description\n  description = $command\nbuild app: link main.o\n");
  EXPECT_THAT(survive("build.ninja"), HasSubstr("error: "));
}

TEST_F(BadInput, AScriptThatNamesItself) {
  sandbox_.write("libloop.so", "INPUT(libloop.so libloop.so)\n");
  sandbox_.write("loop.ld", "INCLUDE loop.ld\nINCLUDE loop.ld\n");
  EXPECT_THAT(survive("-- cc main.o libloop.so"), HasSubstr("libloop.so"));
  EXPECT_THAT(survive("-- cc main.o -T loop.ld"), HasSubstr("loop.ld"));
}

TEST_F(BadInput, ASymlinkToItself) {
  sandbox_.mustRun("ln -s loop.a loop.a");
  EXPECT_THAT(survive("-- cc main.o loop.a"), HasSubstr("loop.a"));
}

TEST_F(BadInput, AFifoOrADevice) {
  sandbox_.mustRun("mkfifo pipe.a");
  for (const std::string file : {"pipe.a", "/dev/zero"})
    for (const char* form : {"{0}", "-- cc main.o {0}", "-- cc main.o @{0}", "-- cc main.o -T {0}",
                             "-- cc -shared main.o -Wl,--version-script={0}"})
      EXPECT_THAT(survive(message(form, file)), HasSubstr(file));
}

TEST_F(BadInput, DeepNesting) {
  const std::string open(200'000, '(');
  sandbox_.write("deep.ld", "x = " + open + ";\n");
  sandbox_.write("link.txt", open + "cc main.o $" + open + "\n");
  sandbox_.write("compile_commands.json", std::string(200'000, '['));
  for (const char* words : {"-- cc main.o deep.ld", "link.txt", "compile_commands.json"})
    EXPECT_FALSE(survive(words).empty());
}

TEST_F(BadInput, ADamagedObject) { damage("main.o", "-- ld.bfd --gc-sections -e main main.o libhigh.a"); }
TEST_F(BadInput, ADamagedArchive) { damage("libhigh.a", "-- ld.bfd main.o liblow.a libhigh.a"); }

TEST_F(BadInput, ADamagedSharedLibrary) {
  sandbox_.mustRun(
      "echo 'int puts(); int low(){return puts();}' | cc -w -xc - -shared -fPIC -s -nostartfiles "
      "-Wl,-z,noseparate-code,-z,norelro -o libso.so");
  damage("libso.so", "-- ld.bfd main.o libhigh.a libso.so");
}

TEST_F(BadInput, ADamagedLtoObject) {
  sandbox_.mustRun("echo 'int low(); int high(){return low();}' | cc -xc - -flto -c -o lto.o");
  damage("lto.o", "-- cc -flto main.o lto.o");
}

TEST_F(BadInput, DamagedWindowsFiles) {
  if (!sandbox_.has("clang-19")) GTEST_SKIP() << "clang-19 is not installed";
  sandbox_.write("k.def", "LIBRARY k.dll\nEXPORTS\n  low @1\n  v DATA\n");
  sandbox_.mustRun(
      "echo 'int low(); inline int f(){return low();} int main(){return f();}' | clang-19 -xc++ - "
      "--target=x86_64-windows-msvc -c -o w.obj\n"
      "llvm-dlltool-19 -m i386:x86-64 -d k.def -l k.lib\ncp w.obj good.obj");
  damage("w.obj", "-- lld-link-19 /entry:main w.obj k.lib");
  damage("k.lib", "-- lld-link-19 /entry:main good.obj k.lib");
  damage("k.def", "-- lld-link-19 /dll /noentry good.obj /def:k.def");
}

TEST_F(BadInput, DamagedText) {
  sandbox_.write("build.ninja",
                 "libs = liblow.a $\n  libhigh.a\nrule link\n  command = : && cc $in -o ${out} @$out.rsp\n  "
                 "rspfile = $out.rsp\n  rspfile_content = $libs\nbuild app: link main.o | x || y\n");
  sandbox_.write(
      "link.txt",
      "(cd . && A='b c' cc \"main.o\" lib*.a \\\n -Wl,-z,defs,-rpath,$(pwd) -o app 2>&1 | tee x) # note\n");
  sandbox_.write("win.txt",
                 "cmd.exe /C \"cd . && link.exe /out:a.exe \"C:\\a b\\main.obj\" /libpath:x k.lib\"\r\n");
  sandbox_.write("x.ld",
                 "ENTRY(main) GROUP(liblow.a AS_NEEDED(-lm)) SECTIONS { .text 0x10 : { KEEP(*(.text*)) "
                 "PROVIDE(a = (. + 1) ? b : 2); } }\n");
  sandbox_.write("build.log",
                 "make: Entering directory '/x'\n[1/2] Linking C executable a\nFAILED: a\ncc m.o -o a\nld: "
                 "m.o: undefined reference to `f'\n>>> x\na.c:1:2: error: y\nmake: *** [M:2: a] Error 1\n");
  for (const char* name : {"build.ninja", "link.txt", "win.txt", "build.log"}) damage(name, name);
  damage("x.ld", "-- ld.bfd main.o -T x.ld");
}

}  // namespace
}  // namespace linkdoctor
