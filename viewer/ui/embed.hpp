#pragma once

// The assembler copies a file into the program, followed by its length.
#define VOXLOUPE_EMBED(name, path)                                     \
  asm(".pushsection .rodata\n" #name ": .incbin \"" path               \
      "\"\n1:\n"                                                       \
      ".balign 4\n" #name "_size: .int 1b - " #name "\n.popsection");  \
  extern "C" __attribute__((visibility("hidden"))) const char(name)[]; \
  extern "C" __attribute__((visibility("hidden"))) const int name##_size
