/* A plugin for QEMU 10 that logs each instruction between two marks, with the registers and the
 * stack memory that tell its callers and its task. qemu_log.py reads the log.
 *
 * Its arguments, in this order: log=FILE, code=FILE, begin=ADDRESS, end=ADDRESS, sp=REGISTER,
 * fp=REGISTER, task=REGISTER and offset=BYTES. The register holds the task's address if the offset
 * is 0, and else the address is in memory at that offset from it. The guest's CPUs must take turns
 * on one thread, as they do under -icount. */
#include <glib.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Debian has no header for QEMU's plugin interface, so this declares the part that is used. */
typedef void (*OnExecute)(unsigned cpu, void *data);
typedef void (*OnAccess)(unsigned cpu, uint32_t access, uint64_t address, void *data);
typedef struct {
    void *handle;
    const char *name, *feature;
} Register;
enum {
    NO_REGISTERS = 0,
    READS_REGISTERS = 1,
    LOADS_AND_STORES = 3
};

void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*callback)(uint64_t, void *));
void qemu_plugin_register_vcpu_insn_exec_cb(void *insn, OnExecute callback, int flags, void *data);
void qemu_plugin_register_vcpu_mem_cb(void *insn, OnAccess callback, int flags, int kinds,
                                      void *data);
void qemu_plugin_reset(uint64_t id, void (*callback)(uint64_t));
size_t qemu_plugin_tb_n_insns(const void *block);
void *qemu_plugin_tb_get_insn(const void *block, size_t index);
uint64_t qemu_plugin_insn_vaddr(const void *insn);
size_t qemu_plugin_insn_size(const void *insn);
size_t qemu_plugin_insn_data(const void *insn, void *bytes, size_t room);
char *qemu_plugin_insn_disas(const void *insn);
bool qemu_plugin_mem_is_store(uint32_t access);
GArray *qemu_plugin_get_registers(void);
int qemu_plugin_read_register(void *handle, GByteArray *bytes);
bool qemu_plugin_read_memory_vaddr(uint64_t address, GByteArray *bytes, size_t length);
int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv);

/* When CPUs take turns, QEMU 10.0 gives a callback the number of the CPU that translated the code,
 * and not of the one that runs it. This variable of QEMU's own tells them apart. */
extern _Thread_local void *current_cpu;

const int qemu_plugin_version = 4;

enum {
    MAX_CPUS = 8,
    PAGE_BYTES = 4096,
    STACK_PAGES = 2
};
enum {
    LOG,
    CODE,
    BEGIN,
    END,
    SP,
    FP,
    TASK,
    OFFSET,
    ARGUMENTS
};
enum {
    EXECUTED,
    LOADED,
    STORED,
    STACK_WORD
};

typedef struct {
    uint32_t kind, cpu;
    uint64_t values[4];
} Record;

typedef struct {
    uint64_t number, address, size;
} Instruction;

typedef struct {
    void *identity;
    GArray *registers;
    void *handles[3];
    uint64_t next_address, sp;
} Cpu;

static struct {
    uint64_t id, instructions;
    const char *arguments[ARGUMENTS];
    FILE *log, *code;
    GByteArray *bytes;
    GHashTable *pages; /* What the log has said of each page of stack. */
    Cpu cpus[MAX_CPUS];
} plugin;

static uint64_t number_argument(unsigned index)
{
    return g_ascii_strtoull(plugin.arguments[index], NULL, 0);
}

static unsigned running_cpu(void)
{
    unsigned number = 0;
    while (plugin.cpus[number].identity && plugin.cpus[number].identity != current_cpu)
        number++;
    plugin.cpus[number].identity = current_cpu;
    return number;
}

static void put(Record record)
{
    if (fwrite(&record, sizeof record, 1, plugin.log) != 1)
        g_error("can't write the log");
}

static uint64_t word_read(size_t index)
{
    uint64_t word = 0;
    memcpy(&word, plugin.bytes->data + index * sizeof word, sizeof word);
    return word;
}

static void *find_register(const GArray *registers, const char *name)
{
    for (unsigned i = 0; i < registers->len; i++)
        if (strcmp(g_array_index(registers, Register, i).name, name) == 0)
            return g_array_index(registers, Register, i).handle;
    g_error("the guest has no register '%s'", name);
}

static uint64_t read_register(Cpu *cpu, unsigned argument)
{
    void **handle = &cpu->handles[argument - SP];
    if (!cpu->registers)
        cpu->registers = qemu_plugin_get_registers();
    if (!*handle)
        *handle = find_register(cpu->registers, plugin.arguments[argument]);
    g_byte_array_set_size(plugin.bytes, 0);
    qemu_plugin_read_register(*handle, plugin.bytes);
    return word_read(0);
}

static uint64_t read_task(Cpu *cpu)
{
    uint64_t base = read_register(cpu, TASK), offset = number_argument(OFFSET);
    if (offset == 0)
        return base;
    bool mapped = qemu_plugin_read_memory_vaddr(base + offset, plugin.bytes, sizeof base);
    return mapped ? word_read(0) : 0;
}

/* Logs the words above `sp` that have changed since they were last logged. */
static void log_stack(uint64_t sp)
{
    uint64_t page = sp - sp % PAGE_BYTES;
    for (int i = 0; i < STACK_PAGES; i++, page += PAGE_BYTES) {
        if (!qemu_plugin_read_memory_vaddr(page, plugin.bytes, PAGE_BYTES))
            return;
        uint64_t *known = g_hash_table_lookup(plugin.pages, GSIZE_TO_POINTER(page));
        if (!known) {
            known = g_malloc0(PAGE_BYTES);
            g_hash_table_insert(plugin.pages, GSIZE_TO_POINTER(page), known);
        }
        for (size_t w = i ? 0 : (sp - page) / sizeof *known; w < PAGE_BYTES / sizeof *known; w++) {
            if (known[w] != word_read(w)) {
                known[w] = word_read(w);
                put((Record){STACK_WORD, 0, {page + w * sizeof *known, known[w]}});
            }
        }
    }
}

static void on_execute(G_GNUC_UNUSED unsigned translator, void *data)
{
    unsigned number = running_cpu();
    const Instruction *instruction = data;
    Cpu *cpu = &plugin.cpus[number];
    uint64_t sp = read_register(cpu, SP);
    bool changed_stacks = MAX(sp, cpu->sp) - MIN(sp, cpu->sp) > PAGE_BYTES;
    if (changed_stacks)
        log_stack(cpu->sp);
    if (instruction->address != cpu->next_address)
        log_stack(sp);
    cpu->sp = sp;
    cpu->next_address = instruction->address + instruction->size;
    uint64_t fp = read_register(cpu, FP);
    put((Record){EXECUTED, number, {instruction->number, sp, fp, read_task(cpu)}});
}

static void on_access(G_GNUC_UNUSED unsigned translator, uint32_t access, uint64_t address,
                      G_GNUC_UNUSED void *data)
{
    put((Record){qemu_plugin_mem_is_store(access) ? STORED : LOADED, running_cpu(), {address}});
}

static void on_end(G_GNUC_UNUSED unsigned cpu, G_GNUC_UNUSED void *data)
{
    _Exit(fclose(plugin.log) != 0 || fclose(plugin.code) != 0);
}

static void instrument(void *insn)
{
    Instruction *instruction = g_new(Instruction, 1);
    *instruction = (Instruction){plugin.instructions++, qemu_plugin_insn_vaddr(insn),
                                 qemu_plugin_insn_size(insn)};
    uint32_t first_bytes = 0;
    qemu_plugin_insn_data(insn, &first_bytes, sizeof first_bytes);
    g_autofree char *text = qemu_plugin_insn_disas(insn);
    fprintf(plugin.code, "%" PRIx64 " %" PRIx64 " %" PRIx32 " %s\n", instruction->address,
            instruction->size, first_bytes, text);
    qemu_plugin_register_vcpu_insn_exec_cb(insn, on_execute, READS_REGISTERS, instruction);
    qemu_plugin_register_vcpu_mem_cb(insn, on_access, NO_REGISTERS, LOADS_AND_STORES, NULL);
}

static void translate_while_tracing(G_GNUC_UNUSED uint64_t id, void *block)
{
    void *first = qemu_plugin_tb_get_insn(block, 0);
    if (qemu_plugin_insn_vaddr(first) == number_argument(END))
        qemu_plugin_register_vcpu_insn_exec_cb(first, on_end, NO_REGISTERS, NULL);
    for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++)
        instrument(qemu_plugin_tb_get_insn(block, i));
}

static void start_tracing(uint64_t id)
{
    qemu_plugin_register_vcpu_tb_trans_cb(id, translate_while_tracing);
}

/* A reset makes QEMU translate everything again, so the boot runs with no callbacks in it. */
static void on_begin(G_GNUC_UNUSED unsigned cpu, G_GNUC_UNUSED void *data)
{
    qemu_plugin_reset(plugin.id, start_tracing);
}

static void translate_while_booting(G_GNUC_UNUSED uint64_t id, void *block)
{
    void *first = qemu_plugin_tb_get_insn(block, 0);
    if (qemu_plugin_insn_vaddr(first) == number_argument(BEGIN))
        qemu_plugin_register_vcpu_insn_exec_cb(first, on_begin, NO_REGISTERS, NULL);
}

int qemu_plugin_install(uint64_t id, G_GNUC_UNUSED const void *info, int argc, char **argv)
{
    if (argc != ARGUMENTS)
        return 1;
    for (int i = 0; i < argc; i++)
        plugin.arguments[i] = g_strdup(strchr(argv[i], '=') + 1);
    plugin.id = id;
    plugin.log = fopen(plugin.arguments[LOG], "wb");
    plugin.code = fopen(plugin.arguments[CODE], "w");
    plugin.bytes = g_byte_array_new();
    plugin.pages = g_hash_table_new(NULL, NULL);
    qemu_plugin_register_vcpu_tb_trans_cb(id, translate_while_booting);
    return !plugin.log || !plugin.code;
}
