#!/usr/bin/env bash
# workloads.sh DIR: writes the benchmark's jobs into DIR, mostly from Debian's static libraries.
#
#   small/link.txt     a C++ program with three small archives
#   grpc/link.txt      a gRPC client, about 70 archives
#   clang/link.txt     a Clang compiler, about 220 archives, 460 MB
#   tree/build.ninja   120 LLVM tools that share their archives
#   lto/link.txt       GoogleTest and its samples, compiled with GCC's -flto
#   mingw/link.txt     a MinGW C++ program with a DLL
#   coff/link.txt      lld-link on 200 libraries with 4,000 members and 800,000 functions
#   unbuilt/build      a configured CMake project of 2,000 targets
#   log/build.log      100 MB of a verbose Ninja log that ends in a link error
#
# The first three also get shuffled.txt: the same archives in another order, which GNU ld refuses.
set -euo pipefail
mkdir -p "${1:?usage: workloads.sh DIR}"/{small,grpc,clang,tree,lto,mingw,coff,unbuilt,log}
cd "$1"
llvm=/usr/lib/llvm-19
lib=/usr/lib/$(gcc -dumpmachine)
system="-lrt -ldl -lm $lib/libz3.so -lz -lzstd -lxml2 -lffi"

shuffled() { python3 -c 'import random,sys; a=sys.argv[1:]; random.Random(1).shuffle(a); print(*a)' "$@"; }
llvm_archives() {
  "$llvm/bin/llvm-config" --link-static --libnames "$@" 2>/dev/null | tr ' ' '\n' | grep -v Polly | sed "s|^|$llvm/lib/|"
}

small() (
  cd small
  echo 'int c(){return 1;}' >c.cc
  echo 'int c(); int b(){return c();}' >b.cc
  echo 'int b(); int a(){return b();}' >a.cc
  printf '#include <iostream>\nint a(); int main(){std::cout << a() << "\\n";}\n' >main.cc
  g++ -c ./*.cc
  for name in a b c; do ar rcs "lib$name.a" "$name.o"; done
  echo 'g++ main.o -o app liba.a libb.a libc.a' >link.txt
  echo 'g++ main.o -o app libc.a liba.a libb.a' >shuffled.txt
)

grpc() (
  cd grpc
  g++ -xc++ -c -o main.o - <<'END'
#include <google/protobuf/struct.pb.h>
#include <grpcpp/grpcpp.h>
int main() {
  google::protobuf::Struct message;
  grpc::ServerBuilder builder;
  return !grpc::CreateChannel("localhost:1", grpc::InsecureChannelCredentials()) + message.DebugString().size();
}
END
  own=("$lib"/lib{grpc++,grpc,gpr,upb,address_sorting,protobuf}.a)
  mapfile -t absl < <(printf '%s\n' "$lib"/libabsl_*.a | grep -v -e test -e mock -e matchers)
  rest="-lre2 -lcares -lssl -lcrypto -lz -pthread"
  echo "g++ main.o -o app ${own[*]} -Wl,--start-group ${absl[*]} -Wl,--end-group $rest" >link.txt
  echo "g++ main.o -o app $(shuffled "${own[@]}" "${absl[@]}") $rest" >shuffled.txt
)

clang() (
  cd clang
  gcc -xc -c -I$llvm/include -o main.o - <<'END'
#include <llvm-c/Target.h>
void run(void *) __asm__("_ZN5clang25ExecuteCompilerInvocationEPNS_16CompilerInstanceE");
void polly(void) __asm__("_Z18getPollyPluginInfov");
void polly(void) {}
int main(int argc, char **argv) {
  LLVMInitializeAllTargetInfos(); LLVMInitializeAllTargets(); LLVMInitializeAllTargetMCs();
  LLVMInitializeAllAsmPrinters(); LLVMInitializeAllAsmParsers();
  if (argc > 5) run(argv);
}
END
  archives=("$llvm"/lib/libclang{FrontendTool,CodeGen,RewriteFrontend,ARCMigrate,StaticAnalyzer{Frontend,Checkers,Core}}.a
    "$llvm"/lib/libclang{CrossTU,ExtractAPI,InstallAPI,Index,Frontend,Driver,Parse,Serialization,Sema,APINotes}.a
    "$llvm"/lib/libclang{Analysis,ASTMatchers,Edit,AST,Format,Tooling{Inclusions,Core},Rewrite,Lex,Basic,Support}.a)
  mapfile -t -O ${#archives[@]} archives < <(llvm_archives all)
  echo "g++ main.o -o app ${archives[*]} $system" >link.txt
  echo "g++ main.o -o app $(shuffled "${archives[@]}") $system" >shuffled.txt
)

tree() (
  cd tree
  # A component, and a function of its C interface.
  uses=(core:LLVMContextCreate bitreader:LLVMParseBitcode2 bitwriter:LLVMWriteBitcodeToFile linker:LLVMLinkModules2
    irreader:LLVMParseIRInContext object:LLVMCreateBinary passes:LLVMRunPasses orcjit:LLVMOrcCreateLLJIT
    mcjit:LLVMLinkInMCJIT analysis:LLVMVerifyModule remarks:LLVMRemarkParserCreateYAML interpreter:LLVMLinkInInterpreter)
  printf '%s\n' 'rule link' "  command = : && g++ \$in -o \$out \$libs && :" >build.ninja
  for target in X86 AArch64 ARM RISCV PowerPC AMDGPU Mips SystemZ WebAssembly NVPTX; do
    for use in "${uses[@]}"; do
      name=${target,,}-${use%:*}
      start=LLVMInitialize${target}Target
      echo "void ${use#*:}(void), $start(void); int main(int n){if(n>5){${use#*:}();$start();}}" | gcc -xc -c - -o "$name.o"
      printf 'build %s: link %s.o\n  libs = %s %s\n' "$name" "$name" \
        "$(llvm_archives "${target,,}" "${use%:*}" | xargs)" "$system" >>build.ninja
    done
  done
)

lto() (
  cd lto
  gtest=/usr/src/googletest/googletest
  g++ -O1 -flto -I$gtest -I$gtest/include -c $gtest/src/gtest{-all,_main}.cc $gtest/samples/sample{1,2,4}{,_unittest}.cc
  gcc-ar rcs libgtest.a gtest*.o
  echo g++ -O1 -flto sample*.o -o app libgtest.a >link.txt
)

mingw() (
  cd mingw
  cxx=x86_64-w64-mingw32-g++-posix
  printf '#include <string>\n__declspec(dllexport) std::string greet(){return "hello";}\n' >greet.cc
  cat >main.cc <<'END'
#include <filesystem>
#include <iostream>
#include <regex>
__declspec(dllimport) std::string greet();
int main() { std::cout << std::regex_match(greet(), std::regex("h.*")) << std::filesystem::current_path(); }
END
  $cxx -shared greet.cc -o greet.dll -Wl,--out-implib,libgreet.dll.a
  $cxx -c main.cc
  echo "$cxx main.o -o app.exe -static-libstdc++ -L. -lgreet" >link.txt
)

coff() (
  cd coff
  # Each member's functions call those of the next member, so all are linked.
  for ((member = 0; member < 4000; member++)); do
    awk -v m=$member 'BEGIN { for (f = 0; f < 200; f++) {
      name = "\"?function" f "@Member" m "@project@@QEAAXXZ\""
      printf ".section .text,\"xr\",one_only,%s\n.globl %s\n%s: .fill 48,1,0x90\n", name, name, name
      if (m < 3999) printf "call \"?function%d@Member%d@project@@QEAAXXZ\"\n", f, m + 1 } }' |
      "$llvm/bin/llvm-mc" -triple x86_64-windows-msvc -filetype obj -o "m$((member / 20))-$member.obj"
  done
  for ((library = 0; library < 200; library++)); do
    "$llvm/bin/llvm-lib" "/out:part$library.lib" "m$library"-*.obj
  done
  rm m*.obj
  printf '.globl start\nstart: call "?function0@Member0@project@@QEAAXXZ"\n' |
    "$llvm/bin/llvm-mc" -triple x86_64-windows-msvc -filetype obj -o main.obj
  echo /usr/lib/llvm-22/bin/lld-link /out:app.exe /entry:start /subsystem:console main.obj ./*.lib >link.txt
)

unbuilt() (
  cd unbuilt
  echo 'int main(void){}' >main.c
  {
    printf 'cmake_minimum_required(VERSION 3.20)\nproject(many C)\n'
    for ((i = 0; i < 1000; i++)); do
      echo "add_library(part$i STATIC main.c)"
      ((i < 10)) || echo "target_link_libraries(part$i PRIVATE part$((i / 10)) part$((i % 10)) m)"
      printf 'add_executable(app%d main.c)\ntarget_link_libraries(app%d PRIVATE part%d z)\n' $i $i $i
    done
  } >CMakeLists.txt
  cmake -S . -B build -G Ninja >/dev/null
)

log() (
  cd log
  awk 'BEGIN { for (i = 1; i <= 300000; i++) {
    printf "2025-03-04T10:15:14.1466206Z [%d/300001] /usr/bin/c++ -DNDEBUG -DWITH_SSL=1 -I/src/include -I/src/build/generated", i
    printf " -isystem /src/third_party/include -O2 -g -std=c++17 -fPIC -Wall -Wextra -MD -MT part/file%d.cc.o", i
    printf " -MF part/file%d.cc.o.d -o part/file%d.cc.o -c /src/part/file%d.cc\n", i, i, i
    if (i % 4 == 0) printf "2025-03-04T10:15:14.1466206Z /src/part/file%d.cc:12:7: warning: unused variable [-Wunused-variable]\n", i } }' >build.log
  printf '%s\n' 'FAILED: app' 'c++ main.o -o app' "/usr/bin/ld: main.o: undefined reference to \`deflate'" >>build.log
)

small
grpc
clang
tree
lto
mingw
coff
unbuilt
log
