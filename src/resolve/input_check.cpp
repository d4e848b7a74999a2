#include <llvm/ADT/STLExtras.h>
#include <llvm/BinaryFormat/ELF.h>

#include "linkdoctor/host/message.h"
#include "resolve/checks.h"

namespace linkdoctor {
namespace {

using Kind = BadInput::Kind;
using Format = Object::Format;

class InputCheck {
 public:
  explicit InputCheck(Model& model) : model_(model) {}

  void run() {
    for (const auto& [index, input] : llvm::enumerate(model_.line.inputs)) {
      if (input.file == nullptr || !isSoundAsAWhole(input)) continue;
      const auto [first, last] = model_.filesOf(index);
      for (FileIndex file = first; file < last && isSound(model_.result.files[file]); ++file) {
      }
    }
    const Line& line = model_.line;
    if (model_.result.files.size() == 1 && line.absent.empty() && line.bad.empty() &&
        llvm::none_of(line.inputs, [](const Input& input) { return input.isArchive(); }))
      model_.result.unmodelled.emplace_back("it names no input");
    if (model_.traits.checksFloatAbi && !model_.options.allowMismatch) checkFloatAbi();
  }

 private:
  bool refuse(Kind kind, const Input& input, const Object* object, const std::string& detail = "") {
    model_.result.bad.push_back({kind, input.path, input.file, object, detail, input.arguments});
    return false;
  }

  bool isSoundAsAWhole(const Input& input) {
    const File& file = *input.file;
    const Traits& traits = model_.traits;
    if (file.isArchive()) {
      // An index lets the linker reach the members before the damage without ever meeting it.
      if (!file.problem.empty() &&
          (!traits.needsIndex || input.state.wholeArchive || file.objects.size() < 2))
        return refuse(Kind::Unusable, input, nullptr, file.problem);
      if (!file.problem.empty())
        model_.result.unmodelled.push_back(message("{0} is damaged: {1}", input.path, file.problem));
      if (traits.orderMatters && !file.hasIndex && !file.objects.empty() && !input.state.wholeArchive)
        return refuse(Kind::NoIndex, input, nullptr);
    } else if (file.isShared() && isMicrosoft(model_.plan.linker.kind)) {
      return refuse(Kind::Unusable, input, &file.objects.front(),
                    "it is a DLL, and the linker needs its import library");
    } else if (file.isShared()) {
      const LinkOptions& options = model_.options;
      const bool staysStatic =
          traits.firstStaticHolds && options.startsStatic && options.isProgram() &&
          options.interpreter.empty() &&
          llvm::is_contained({llvm::ELF::EM_X86_64, llvm::ELF::EM_386}, model_.line.target.machine);
      const bool isRefused = staysStatic || (input.state.staticOnly && traits.refusesSharedByName) ||
                             (model_.options.isStatic && traits.staticIsGlobal) ||
                             (model_.options.kind == OutputKind::Relocatable && traits.hiddenMustBeDefined);
      if (isRefused) return refuse(Kind::SharedInStatic, input, nullptr);
      if (!file.objects.front().problem.empty() && traits.refusesPieAsLibrary)
        return refuse(Kind::Unusable, input, &file.objects.front(), "it is a program");
    }
    return true;
  }

  bool isSound(const Participant& file) {
    const Object& object = *file.object;
    const Input& input = *file.input;
    const bool isMember = input.isArchive();
    // A prebuilt library on a line that is not compiled yet is taken to be used.
    const bool isTakenAsUsed = !model_.line.due.empty() && input.arguments.isUsers() &&
                               !input.file->target().fits(model_.line.target);
    const bool isRead = !isMember || isTakenAsUsed || file.loaded || model_.traits.readsEveryMember;
    if (object.format == Format::Opaque) {
      model_.result.unmodelled.push_back(
          message("{0} cannot be read: it is {1}", file.name(),
                  object.problem.empty() ? "an archive inside a thin archive" : object.problem));
      return true;
    }
    // Without an index to go by, a linker opens every member.
    if (object.format == Format::Absent)
      return (!isRead && (model_.traits.needsIndex || !model_.plan.linker.isAtLeast(15))) ||
             refuse(Kind::AbsentMember, input, &object);
    if (object.format == Format::Foreign && isMember && !model_.traits.needsIndex) return true;
    if (!isRead && !(object.format == Format::Damaged && !model_.traits.needsIndex)) return true;
    if (!object.target.fits(model_.line.target)) return refuse(Kind::WrongTarget, input, &object);
    if (object.format == Format::Executable) return refuse(Kind::Unusable, input, &object, "it is a program");
    if (object.format == Format::Foreign)
      return refuse(Kind::Unusable, input, &object, "it is " + object.problem);
    if (object.format == Format::Damaged) return refuse(Kind::Unusable, input, &object, object.problem);
    // lld takes GCC's LTO objects for empty ones, without a word.
    const bool isIgnored = object.format == Format::GccSlim && !model_.traits.loadsPlugins;
    return model_.canRead(object) || isIgnored || !(file.loaded || !isMember) ||
           refuse(Kind::NeedsPlugin, input, &object);
  }

  void checkFloatAbi() {
    const Participant* first = nullptr;
    for (const FileIndex index : model_.result.loadOrder) {
      const Participant& file = model_.result.files[index];
      if (file.object->floatAbi == FloatAbi::Any || !file.object->target.fits(model_.line.target)) continue;
      if (first == nullptr) first = &file;
      const auto isThisInput = [&](const BadInput& bad) { return bad.file == file.input->file; };
      if (file.object->floatAbi != first->object->floatAbi && llvm::none_of(model_.result.bad, isThisInput))
        refuse(Kind::FloatAbi, *file.input, file.object, first->name());
    }
  }

  Model& model_;
};

}  // namespace

void checkInputs(Model& model) { InputCheck(model).run(); }

}  // namespace linkdoctor
