#include "cases/khr/compiler/form_file.hpp"
#include "cases/khr/compiler/forms.hpp"
#include "cases/support/assembly.hpp"
#include "framework/model/cap.hpp"
#include "framework/model/errors.hpp"

// Form files in SPIR-V assembly. Besides its results, one may list what it `Needs:`, from those below, and the
// `Indices:` that it is tried with, which are the integer types that TO_INDEX converts to, and its `Decorations:`.
namespace coopcheck {
namespace {

void declare(Pipeline& pipeline, Feature feature, const std::string& capability, const std::string& extension = "") {
  pipeline.require({feature}).defines["MORE_CAPABILITIES"] += "\nOpCapability " + capability;
  if (!extension.empty()) pipeline.defines["EXTENSIONS"] += "OpExtension \"" + extension + "\"\n";
}

const Cap vector_cap{"khr.*_pointers|khr.explicit_layout",
                     "A matrix in shared memory has rows of whole 16-byte vectors.",
                     {},
                     "Only for an array of those is the alignment beyond dispute."};

bool fit_shared_tiles(Pipeline& pipeline, const MatrixType& type, const Limits& limits) {
  const size_t bytes = plain_placement(type, 1).offset;
  pipeline.define("ROW_VECTORS", static_cast<uint32_t>(plain_placement(type).stride / 16))
      .define("TILE_VECTORS", static_cast<uint32_t>(bytes / 16))
      .define("TILE_BYTES", static_cast<uint32_t>(bytes))
      .defines["MORE_GLOBALS"] += " %first %second";
  return plain_placement(type).stride % 16 == 0 &&
         (4 * bytes) + limits.workgroup_scope_reserved_shared_memory <= limits.max_compute_shared_memory_size;
}

const Cap word_cap{
    "*.instructions|*.access|khr.stride_type|khr.mul_add_flags|khr.*_pointers|khr.explicit_layout|khr.replicated",
    "They take only matrices whose rows are whole words, and specialize no scalar that is "
    "narrower or wider than a word.",
    {},
    "Their assembly addresses memory as 32-bit words, and a pipeline's specialization values "
    "are words too."};

// Returns false if the type cannot meet the need.
bool meet(std::string_view need, Pipeline& pipeline, const MatrixType& type, const Limits& limits) {
  const auto specialize = [&](uint64_t value) {
    pipeline.specialize(0, static_cast<uint32_t>(value)).defines["MORE_DECORATIONS"] += "\nOpDecorate %chosen SpecId 0";
  };
  // Every invocation has a component.
  if (need == "component_zero") return type.elements() % std::max(type.invocations, limits.subgroup_size) == 0;
  if (need == "shared_tiles") return fit_shared_tiles(pipeline, type, limits);
  if (need == "private_variable") {
    pipeline.defines["MORE_GLOBALS"] += " %variable";
  } else if (need == "fill_constant") {
    // %chosen must be 5. Pipelines specialize only 32-bit constants, so one of another width keeps its default.
    pipeline.define("DEFAULT", bytes_of(type.component) == 4 ? 1 : 5);
    if (bytes_of(type.component) == 4) specialize(encode(type.component, 5));
  } else if (need == "use_constant") {
    pipeline.define("OTHER_USE", (static_cast<uint32_t>(type.use) + 1) % 3);
    specialize(static_cast<uint32_t>(type.use));
  } else if (need == "layout_constant") {
    specialize(static_cast<uint32_t>(Layout::row_major));
  } else if (need == "variable_pointers") {
    declare(pipeline, Feature::variable_pointers_storage_buffer, "VariablePointersStorageBuffer");
    pipeline.defines["MORE_DECORATIONS"] += "\nOpDecorate %word_pointer ArrayStride 4";
  } else if (need == "shared_pointers") {
    declare(pipeline, Feature::variable_pointers, "VariablePointers");
  } else if (need == "explicit_layout") {
    declare(pipeline, Feature::explicit_shared_layout, "WorkgroupMemoryExplicitLayoutKHR",
            "SPV_KHR_workgroup_memory_explicit_layout");
  } else if (need == "untyped_pointers") {
    declare(pipeline, Feature::untyped_pointers, "UntypedPointersKHR", "SPV_KHR_untyped_pointers");
    pipeline.define("ROW_BYTES", static_cast<uint32_t>(plain_placement(type).stride))
        .define("TILE_BYTES", static_cast<uint32_t>(plain_placement(type, 1).offset));
  } else if (need == "replicated_composites") {
    declare(pipeline, Feature::replicated_composites, "ReplicatedCompositesEXT", "SPV_EXT_replicated_composites");
  } else {
    throw SuiteError(pipeline.shader + " has the unknown need " + std::string(need));
  }
  return true;
}

struct Variant {
  std::string name;
  Component index = Component::u32;
  std::string memory_operands = "None";
};

std::vector<Variant> variants_of(const FormFile& form) {
  using enum Component;
  if (form.text.find("${MEMORY_OPERANDS}") != std::string_view::npos) {
    return {{"no_operands"},
            {"volatile", u32, "Volatile"},
            {"aligned", u32, "Aligned 4"},
            {"nontemporal", u32, "Nontemporal"},
            {"non_private", u32, "NonPrivatePointer"},
            {"many_operands", u32, "Volatile|Aligned|Nontemporal|NonPrivatePointer 4"}};
  }
  std::vector<Variant> variants;
  for (const std::string& word : form.words_after("Indices")) {
    const auto index = std::ranges::find(all_components, word, [](Component type) { return name_of(type); });
    if (index == all_components.end()) throw SuiteError(form.path + " has the unknown index type " + word);
    variants.push_back({form.name() + "_" + word, *index});
  }
  return variants.empty() ? std::vector<Variant>{{form.name()}} : variants;
}

std::string second_tile(const MatrixType& type, bool is_lean) {
  if (!is_lean) return "%x1 = OpCooperativeMatrixLoadKHR ${M_MATRIX} %in1 %n0 ${M_STRIDE}";
  return std::string("%x1_less_x0 = OpCompositeConstruct ${M_MATRIX} %three\n%x1 = ") +
         (is_float(type.component) ? "OpFAdd" : "OpIAdd") + " ${M_MATRIX} %x0 %x1_less_x0";
}

// shaders/support/routing.spvasm says what these macros are for.
Pipeline form_pipeline(const Capabilities& device, const FormFile& form, const Variant& variant, const MatrixType& type,
                       bool is_lean) {
  // A decoration must stand above the types, so a form gives it in a comment.
  std::string decorations = "OpDecorate %workgroup_id BuiltIn WorkgroupId";
  for (const std::string& word : form.words_after("Decorations")) {
    decorations += word.ends_with(".spvasm") ? "\n${" + word + "}" : (word.starts_with("Op") ? "\n" : " ") + word;
  }
  return assembly_pipeline(device, form.path, {{"M", type}}, {variant.index})
      .define("MEMORY_OPERANDS", variant.memory_operands)
      .define("MORE_GLOBALS", "%workgroup_id")
      .define("MORE_DECORATIONS", decorations)
      .define("TO_INDEX", conversion_from_word(variant.index))
      .define("MAIN", "%main = OpFunction %void None %main_type\n%entry = OpLabel")
      .define("LOAD", "${support/routing_load.spvasm}")
      .define("SECOND_TILE", second_tile(type, is_lean))
      .define("BEGIN", "${MAIN}\n${LOAD}")
      .define("STORE",
              "OpCooperativeMatrixStoreKHR %out0 %r0 %n0 ${M_STRIDE}\n"
              "OpCooperativeMatrixStoreKHR %out1 %r1 %n0 ${M_STRIDE}\n${END}")
      .define("END", "OpReturn\nOpFunctionEnd");
}

void add_folder(const Capabilities& device, const Cases& cases, const Subjects& subjects, std::string_view folder) {
  for (const FormFile& form : form_files(folder)) {
    const std::vector<std::string> needs = form.words_after("Needs");
    const auto meet_needs = [&](Pipeline& pipeline, const MatrixType& type) {
      return std::ranges::all_of(needs, [&](const auto& need) { return meet(need, pipeline, type, device.limits); });
    };
    std::vector<MatrixType> types = subjects.types;
    std::erase_if(types, [&](const MatrixType& type) {
      Pipeline trial{.shader = form.path};
      return line_bytes(type, Layout::row_major) % 4 != 0 || !meet_needs(trial, type) ||
             (cases.is_lean() && !has_arithmetic(type.component));
    });
    for (const Variant& variant : variants_of(form)) {
      const Cases of_form = cases.with({{"form", variant.name}});
      for (const MatrixType& type : some_of(of_form, variant.name, types)) {
        Pipeline pipeline = form_pipeline(device, form, variant, type, cases.is_lean());
        meet_needs(pipeline, type);
        of_form.add({{"type", type}}, pipeline, with_four_buffers(form.prepare(type, cases.is_lean())));
      }
    }
  }
}

const Family instructions{
    "khr.instructions",
    {.rule = "khr.composite.instructions "
             "khr.composite.fill[form=constant|constant_array|constant_struct|spec_constant] "
             "khr.specialization.types[form=spec_type]",
     .sample = 3,
     .quick = Coverage::values,
     .lean = true},
    [](const Capabilities& device, Cases& cases) { add_instructions(device, cases, advertised_subjects(device)); }};

const Family access{
    "khr.access",
    {.rule = "khr.memory.array_stride[form=pointer_array_stride] "
             "khr.memory.operands[form=volatile|aligned|nontemporal|non_private|many_operands] "
             "khr.memory.barrier[form=available_visible] "
             "khr.memory.variable_pointer[form=pointer_*|ptr_access_chain*,form!=pointer_array_stride] "
             "khr.specialization.operands[form=spec_layout] khr.load.address khr.store.address",
     .sample = 4,
     .quick = Coverage::values,
     .lean = true},
    [](const Capabilities& device, Cases& cases) { add_access_forms(device, cases, advertised_subjects(device)); }};

FamilyTraits form_traits(std::string_view rules, FeatureSet needs) {
  needs.add(Feature::cooperative_matrix);
  return {.rule = rules, .needs = needs, .sample = 4, .quick = Coverage::values, .quick_ignores = "type"};
}

const Family untyped{"khr.untyped_pointers", form_traits("untyped.access", {Feature::untyped_pointers}),
                     [](const Capabilities& device, Cases& cases) {
                       add_folder(device, cases, advertised_subjects(device), "khr/untyped_pointers/");
                     }};
const Family shared{"khr.shared_pointers",
                    form_traits("khr.memory.shared_variable_pointer", {Feature::variable_pointers}),
                    [](const Capabilities& device, Cases& cases) {
                      add_folder(device, cases, advertised_subjects(device), "khr/shared_pointers/");
                    }};
const Family explicit_layout{"khr.explicit_layout",
                             form_traits("explicit_layout.alias", {Feature::explicit_shared_layout}),
                             [](const Capabilities& device, Cases& cases) {
                               add_folder(device, cases, advertised_subjects(device), "khr/explicit_layout/");
                             }};
const Family replicated{"khr.replicated", form_traits("replicated.fill", {Feature::replicated_composites}),
                        [](const Capabilities& device, Cases& cases) {
                          add_folder(device, cases, advertised_subjects(device), "khr/replicated/");
                        }};

}  // namespace

void add_instructions(const Capabilities& device, const Cases& cases, const Subjects& subjects) {
  add_folder(device, cases, subjects, "khr/instructions/");
}

void add_access_forms(const Capabilities& device, const Cases& cases, const Subjects& subjects) {
  add_folder(device, cases, subjects, "khr/access/");
}

}  // namespace coopcheck
