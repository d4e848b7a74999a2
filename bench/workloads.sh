#!/usr/bin/env bash
# workloads.sh DIR: writes link jobs of four sizes into DIR, from Debian's static libraries.
#
#   small/link.txt     a C++ program with three small archives
#   grpc/link.txt      a gRPC client, about 70 archives
#   clang/link.txt     a Clang compiler, about 220 archives, 460 MB
#   tree/build.ninja   120 LLVM tools that share their archives
#
# grpc and clang also get shuffled.txt: the same archives in a fixed random order, which GNU ld refuses.
set -euo pipefail
mkdir -p "${1:?usage: workloads.sh DIR}"/{small,grpc,clang,tree}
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

small
grpc
clang
tree
