#include "stats/trace/code_map.h"

#include "stats/format/elf/demangle.h"
#include "stats/profile/subtree.h"

/* gem5 prints the nearest symbol below an address, however far that is. */
#define MAX_FUNCTION_SIZE (16 << 20)

/* With a RISC-V boot loader, gem5 gives the kernel's symbols a prefix. */
#define KERNEL_PREFIX "kernel."

/* There gem5 also drops the names of the entry code, which Linux starts with this. */
#define RISCV_TRAP_ENTRY "csrrw tp, sscratch, tp"

/* x86-64 programs may call this page, though it is in the kernel's half. */
#define VSYSCALL_START UINT64_C(0xffffffffff600000)
#define VSYSCALL_SIZE 4096

static const char *const fixed_functions[] = {
    [SP_FUNCTION_UNKNOWN] = SP_UNKNOWN_SYMBOL,
    [SP_FUNCTION_KERNEL] = "unnamed kernel code", /* as a program may have its own `kernel` */
    [SP_FUNCTION_FIRMWARE] = "unnamed firmware",
    [SP_FUNCTION_UNRESOLVED] = SP_UNRESOLVED_SYMBOL,
    [SP_FUNCTION_PLT] = SP_PLT_SYMBOL,
    [SP_FUNCTION_IDLE] = "idle",
    [SP_FUNCTION_INIT] = "_init",
    [SP_FUNCTION_START] = "_start",
    [SP_FUNCTION_UNWIND_RESUME] = "_Unwind_Resume",
    [SP_FUNCTION_END_CLEANUP] = "__cxa_end_cleanup", /* the same, on 32-bit Arm */
};

/* Linkers' marks for the end of a program, which is all that lies below a shared library. */
static const char *const end_marks[] = {"_end",        "__end__",      "_edata",
                                        "__bss_start", "_bss_end__",   "__bss_end__",
                                        "__BSS_END__", "__per_cpu_end"};

/* How the kernel's symbols at users' addresses start: gem5's copies at physical addresses, and the
 * linker's constants. gem5 prints one for a user's instruction whose fault has changed the mode. */
static const char *const stray_kernel_symbols[] = {
    "kernel_init.", "PECOFF_", "__pecoff_",     "_kernel_flags_le", "_kernel_offset_le",
    "__efistub_",   "__crc_",  "phys_startup_", "_kernel_size_le",  "kexec_control_code_size",
};

/* The kernel and a program may each have a function of one name, such as memcpy. */
static SpSymbolId add_name(SpCodeMap *code, SpSpan name, SpSpace space)
{
    SpSymbolId id =
        sp_symbols_add_at(&code->symbols, name, sp_span_of(""), space == SP_SPACE_KERNEL);
    if (id == code->functions->len) {
        const char *roi = code->options->roi;
        SpFunction function = {
            .whole = id,
            .is_users = space == SP_SPACE_USER,
            .role = (uint8_t)sp_linux_role(name),
            .is_roi =
                roi && sp_function_is_named(sp_symbols_name(&code->symbols, id), roi, sp_demangle),
        };
        g_array_append_val(code->functions, function);
    }
    return id;
}

static SpSymbolId add_function(SpCodeMap *code, SpSpan name, SpSpace space)
{
    SpSymbolId id = add_name(code, name, space);
    const char *cold = sp_span_find(name, ".cold");
    if (cold) {
        SpSymbolId whole = add_name(code, sp_span_between(name.data, cold), space);
        g_array_index(code->functions, SpFunction, id).whole = whole;
    }
    return id;
}

bool sp_code_map_init(SpCodeMap *code, const SpReadOptions *options, GError **error)
{
    *code = (SpCodeMap){.options = options};
    code->functions = g_array_new(false, false, sizeof(SpFunction));
    for (size_t i = 0; i < G_N_ELEMENTS(fixed_functions); i++)
        add_name(code, sp_span_of(fixed_functions[i]),
                 i == SP_FUNCTION_PLT || i >= SP_FUNCTION_INIT ? SP_SPACE_USER : SP_SPACE_UNKNOWN);
    if (options->binaries)
        code->elf = sp_elf_symbols_open(options->binaries, error);
    return !options->binaries || code->elf;
}

void sp_code_map_clear(SpCodeMap *code)
{
    sp_symbols_clear(&code->symbols);
    g_clear_pointer(&code->functions, g_array_unref);
    sp_instruction_costs_clear(&code->instructions);
    sp_elf_symbols_free(code->elf);
    sp_strings_clear(&code->printed);
    g_free(code->misplaced);
}

static bool names_a_function(const SpExecLine *line)
{
    if (line->symbol.length == 0 || line->symbol.data[0] == '$' ||
        sp_span_is_binary(line->symbol) || line->offset >= MAX_FUNCTION_SIZE)
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(end_marks); i++) {
        if (sp_span_is(line->symbol, end_marks[i]))
            return false;
    }
    return true;
}

static void name_from_trace(SpCodeMap *code, const SpExecLine *line, SpPlace *place)
{
    bool is_last = code->last_printed && code->last_space == place->space &&
                   line->offset < MAX_FUNCTION_SIZE &&
                   sp_span_is(line->symbol, sp_symbols_name(&code->symbols, code->last_printed));
    if (!is_last && !names_a_function(line))
        return;
    place->may_be_init = line->offset && sp_span_is(line->symbol, "_init");
    place->start = place->pc - line->offset;
    if (place->may_be_init || sp_span_is(line->symbol, "_PROCEDURE_LINKAGE_TABLE_")) {
        place->function = SP_FUNCTION_PLT;
    } else {
        place->function =
            is_last ? code->last_printed : add_function(code, line->symbol, place->space);
        code->last_printed = place->function;
        code->last_space = place->space;
        place->is_entry = line->offset == 0;
        place->may_be_thumb = line->offset % 2 && !(line->has_pc && line->pc % 2);
    }
}

static void take_function(SpCodeMap *code, const SpElfFunction *function, SpPlace *place)
{
    code->elf_was_used = true;
    place->function = add_function(code, sp_span_of(function->name), place->space);
    place->start = function->start;
    place->is_entry = place->pc == function->start && place->function != SP_FUNCTION_PLT;
}

/* For a name that several functions have. The address may have the Thumb bit. */
static bool has_function_at(const SpCodeMap *code, const char *name, uint64_t address)
{
    SpElfFunction function;
    return sp_elf_symbols_find(code->elf, address, &function) && address - function.start <= 1 &&
           g_strcmp0(function.name, name) == 0;
}

/* False if the binaries have nothing to say, or if the trace's own symbol contradicts them. */
static bool name_from_elf(SpCodeMap *code, const SpExecLine *line, SpPlace *place)
{
    g_autofree char *name = g_strndup(line->symbol.data, line->symbol.length);
    uint64_t address = 0;
    bool is_known = name && sp_elf_symbols_address(code->elf, name, &address);
    if (!line->has_pc && !is_known)
        return false;
    if (!line->has_pc)
        place->pc = address + line->offset;

    uint64_t start = place->pc - line->offset;
    bool agrees = is_known && address == start;
    SpElfFunction function;
    if (!sp_elf_symbols_find(code->elf, place->pc, &function))
        return agrees; /* past the end of the nearest function, so in none */

    if (!agrees && names_a_function(line) && !has_function_at(code, name, start) &&
        !g_str_equal(function.name, SP_PLT_SYMBOL)) {
        if (!code->misplaced)
            code->misplaced = g_steal_pointer(&name);
        return false;
    }
    take_function(code, &function, place);
    return true;
}

static SpPlace unnamed_place(SpCodeMap *code, const SpExecLine *line)
{
    SpPlace place = {.pc = line->pc, .function = SP_FUNCTION_UNKNOWN, .row = SP_NO_INDEX};
    if (!line->has_pc) {
        uint32_t number = sp_strings_add(&code->printed, line->symbol);
        place.pc = sp_pair_key(number + 1, 0) + line->offset;
    } else if (line->pc > INT64_MAX && line->pc - VSYSCALL_START >= VSYSCALL_SIZE) {
        place.space = SP_SPACE_KERNEL;
        place.function = SP_FUNCTION_KERNEL;
    } else {
        place.space = SP_SPACE_USER;
        if (sp_is_firmware_address(line->pc))
            place.function = SP_FUNCTION_FIRMWARE;
    }
    return place;
}

static uint32_t add_instruction(SpCodeMap *code, const SpPlace *place, uint32_t text)
{
    SpStrings *strings = &code->instructions.strings;
    bool has_address = place->space != SP_SPACE_UNKNOWN || place->pc <= UINT32_MAX;
    SpElfLine source = {"", 0};
    if (code->elf && has_address && !sp_elf_symbols_line(code->elf, place->pc, &source))
        source = (SpElfLine){"", 0};
    bool has_start = !sp_function_is_anonymous(place->function);
    SpInstruction instruction = {
        .address = has_address ? place->pc : 0,
        .symbol = place->function,
        .offset =
            has_start ? (uint32_t)(place->pc - (place->start & ~(uint64_t)place->may_be_thumb)) : 0,
        .text = text,
        .file = sp_strings_add(strings, sp_span_of(source.file)),
        .line = source.line,
    };
    return sp_instruction_costs_row(&code->instructions, instruction);
}

/* With single spaces between its words. */
static uint32_t add_text(SpCodeMap *code, SpSpan disassembly)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (SpSpan word; (word = sp_span_take_word(&disassembly)).length;) {
        g_string_append(text, text->len ? " " : "");
        g_string_append_len(text, word.data, (gssize)word.length);
    }
    return sp_strings_add(&code->instructions.strings, sp_span_of(text->str));
}

/* Unnamed code gets no rows, as a guest may make it without end. */
static void find_instruction(SpCodeMap *code, const SpExecLine *line, SpPlace *place)
{
    const SpOperation *operation = &line->operation;
    if (code->options->skip_lines || line->disassembly.length == 0 ||
        (sp_function_is_unnamed(place->function) && operation->flow != SP_FLOW_TRAP_RETURN))
        return;
    uint32_t text = add_text(code, line->disassembly);
    place->row = add_instruction(code, place, text);
    if (operation->part <= SP_PART_MACRO) /* which says more than any of its micro-ops */
        code->instructions.rows[place->row].text = text;
}

static bool is_stray_kernel_symbol(SpSpan symbol)
{
    sp_span_skip_prefix(&symbol, KERNEL_PREFIX);
    for (size_t i = 0; symbol.length && i < G_N_ELEMENTS(stray_kernel_symbols); i++) {
        if (symbol.data[0] == stray_kernel_symbols[i][0] &&
            sp_span_starts_with(symbol, stray_kernel_symbols[i]))
            return true;
    }
    return false;
}

SpPlace sp_code_map_find(SpCodeMap *code, const SpExecLine *printed)
{
    SpExecLine line = *printed;
    SpPlace place = unnamed_place(code, &line);
    place.has_faulted = place.space == SP_SPACE_USER && is_stray_kernel_symbol(line.symbol);
    if (place.has_faulted) {
        line.symbol = (SpSpan){0};
        line.offset = 0;
    }
    if (place.space == SP_SPACE_KERNEL)
        sp_span_skip_prefix(&line.symbol, KERNEL_PREFIX);
    if (!code->elf || !name_from_elf(code, &line, &place))
        name_from_trace(code, &line, &place);
    if (place.space != SP_SPACE_USER)
        place.role = sp_code_map_function(code, place.function)->role;
    if (place.space == SP_SPACE_KERNEL && sp_span_starts_with(line.disassembly, RISCV_TRAP_ENTRY)) {
        place.role = SP_ROLE_ENTRY;
        place.is_entry = true;
    }
    find_instruction(code, &line, &place);
    return place;
}

void sp_code_map_move(SpCodeMap *code, SpPlace *place, const SpPlace *neighbour)
{
    SpPlace old = *place;
    *place = *neighbour;
    place->pc = old.pc;
    place->is_entry = false;
    place->row = old.row;
    if (old.row != SP_NO_INDEX)
        place->row = add_instruction(code, place, code->instructions.rows[old.row].text);
}

void sp_mend_thumb_entry(SpCodeMap *code, SpPlace *place, const SpPlace *next)
{
    if (!next->may_be_thumb)
        return;
    bool has_addresses = next->space != SP_SPACE_UNKNOWN;
    bool is_second = next->pc - next->start < SP_MAX_THUMB_SIZE && next->start != place->start;
    if (has_addresses ? place->pc + 1 != next->start : !is_second)
        return;
    place->pc = next->start - 1;
    sp_code_map_move(code, place, next);
    place->is_entry = true;
}

const char *sp_code_map_name(const SpCodeMap *code, SpSymbolId function)
{
    if (function == SP_FUNCTION_KERNEL)
        return "kernel";
    if (sp_function_is_unnamed(function))
        return code->has_kernel ? SP_USER_CODE : SP_UNKNOWN_SYMBOL;
    return sp_symbols_name(&code->symbols, function);
}

void sp_code_map_note_call(SpCodeMap *code, const SpPlace *target)
{
    if (sp_function_is_anonymous(target->function))
        return;
    code->n_calls++;
    code->n_stray_calls += target->pc - target->start > SP_MAX_UNTRACED_PROLOGUE;
}

void sp_code_map_check_binaries(const SpCodeMap *code, const char *path, SpNotes *notes)
{
    if (code->misplaced)
        sp_notes_add(notes, SP_NOTE_WARNING, path, 0,
                     "--binary doesn't have '%s' where the trace does, so the trace's names are "
                     "kept where they differ; give the very file that was simulated",
                     code->misplaced);
    else if (code->elf_was_used && code->n_stray_calls > code->n_calls / 2)
        sp_notes_add(notes, SP_NOTE_DAMAGE, path, 0,
                     "most calls land in the middle of a function of --binary, so its names are "
                     "wrong; give the very file that was simulated, and where it was loaded");
    else if (code->elf && !code->elf_was_used)
        sp_notes_add(notes, SP_NOTE_WARNING, path, 0,
                     "no address is in a function of --binary; give the unstripped file that was "
                     "simulated, as ELF@0xBASE if it was loaded elsewhere");
}
