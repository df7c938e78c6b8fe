# SPDX-License-Identifier: GPL-2.0
"""Run by gdb: single-step one call on each of two CPUs, through QEMU's stub.

$REQUEST.request holds the address to stop at, then a module and its address a line.
$REQUEST.counts gets the instructions executed, the locked ones, the reads of the
clock, and the cache lines that one CPU wrote and the other used too.
$REQUEST.steps lists the instructions.
"""
import os
import re
from dataclasses import dataclass, field
from pathlib import Path

import gdb

CACHE_LINE = 64
MASK = 2**64 - 1
PREFIXES = {"lock", "rep", "repz", "repnz", "cs", "ds", "notrack", "data16", "bnd"}
NO_ACCESS = re.compile(r"lea|nop|prefetch")
# With memory as the last operand, these still only read it.
READS_LAST = re.compile(r"(cmp|test|bt|push|call|jmp|i?mul|i?div)[bwlq]?$")
MEMORY = re.compile(
    r"\*?(?:%(?P<segment>[a-gs]s):)?(?P<offset>-?0x[0-9a-f]+)?"
    r"(?:\((?:%(?P<base>\w+))?(?:,%(?P<index>\w+),(?P<scale>\d))?\))?"
)


@dataclass
class Trace:
    lines: list[str] = field(default_factory=list)
    locked: int = 0
    clock_reads: int = 0
    used: set[int] = field(default_factory=set)
    written: set[int] = field(default_factory=set)


def register(name: str) -> int:
    return int(gdb.parse_and_eval(f"(unsigned long)${name}"))


def address_of(operand: str, next_pc: int) -> int | None:
    """The memory that an operand in AT&T syntax names, if it names any."""
    match = MEMORY.fullmatch(operand)
    if not match:
        return None
    address = int(match["offset"] or "0", 16)
    if match["segment"] == "gs":
        address += register("gs_base")
    if match["base"]:
        address += next_pc if match["base"] == "rip" else register(match["base"])
    if match["index"]:
        address += register(match["index"]) * int(match["scale"])
    return address & MASK


def note_instruction(trace: Trace) -> None:
    pc = register("pc")
    instruction = gdb.selected_frame().architecture().disassemble(pc)[0]
    words = re.sub(r"[#<].*", "", instruction["asm"]).split()
    locked = "lock" in words
    mnemonic, *rest = [word for word in words if word not in PREFIXES]
    operands = re.findall(r"(?:[^,(]|\([^)]*\))+", "".join(rest))
    is_direct_branch = re.match(r"j|call", mnemonic) and not operands[0].startswith("*")
    note = ""

    if not is_direct_branch and not NO_ACCESS.match(mnemonic):
        for operand in operands:
            address = address_of(operand, pc + instruction["length"])
            if address is None:
                continue
            trace.used.add(address // CACHE_LINE)
            locked |= mnemonic.startswith("xchg")
            if locked or (operand is operands[-1] and not READS_LAST.match(mnemonic)):
                trace.written.add(address // CACHE_LINE)
                note = f"  writes {address:#x}"

    trace.locked += locked or mnemonic == "mfence"
    trace.clock_reads += mnemonic.startswith("rdtsc")
    source = gdb.find_pc_line(pc)
    where = f"{os.path.basename(source.symtab.filename)}:{source.line}" if source.symtab else f"{pc:#x}"
    trace.lines.append(f"{where:24} {instruction['asm']}{note}\n")


def step_one_call() -> Trace:
    trace = Trace()
    gdb.execute("continue")
    gdb.execute("set scheduler-locking on")
    caller_sp = register("sp")
    while register("sp") <= caller_sp:
        note_instruction(trace)
        gdb.execute("stepi", to_string=True)
    gdb.execute("set scheduler-locking off")
    return trace


def main() -> None:
    request = os.environ["REQUEST"]
    address, *modules = Path(f"{request}.request").read_text().splitlines()

    gdb.execute("set architecture i386:x86-64")
    gdb.execute(f"target remote {os.environ['SOCKET']}")
    for module in modules:
        gdb.execute(f"add-symbol-file {module}")
    gdb.execute(f"hbreak *{int(address):#x}")
    Path(f"{request}.armed").touch()
    first, second = step_one_call(), step_one_call()

    shared = (first.written & second.used) | (second.written & first.used)
    Path(f"{request}.steps").write_text("".join(first.lines))
    Path(f"{request}.counts").write_text(
        f"{len(first.lines)} {first.locked} {first.clock_reads} {len(shared)}\n"
    )
    gdb.execute("detach")


main()
