/* A comment */
OUTPUT_FORMAT("elf64-x86-64") SEARCH_DIR("=/lib") ENTRY(main) EXTERN(a b)
GROUP(liba.a, AS_NEEDED(-lm)) INPUT(b.o)
MEMORY { rom (rx) : ORIGIN = 0, LENGTH = 1K }
VERSION { V1 { global: f; local: *; }; }
SECTIONS {
  .text 0x10 : AT(4) { KEEP(*(SORT(.text*) EXCLUDE_FILE(*a.o) .[a-z]x)) lib*.a:a.o(.x) LONG(b)
    PROVIDE_HIDDEN(a = DEFINED(c) ? b : SIZEOF(.text)); } >rom :seg =0x90
  OVERLAY : { .a { *(.a) } }
  /DISCARD/ : { *(.note*) }
  . += 4; ASSERT(a > 1, "no")
} INSERT AFTER .data
