"""Writes the man page and the shells' completions from what the commands declare: command_docs.py VOXLOUPE FOLDER"""

import json
import re
import shlex
import subprocess
import sys
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path


@dataclass
class Flag:
    names: list[str]
    form: str = ""  # empty for a switch, or a positional argument
    help: str = ""
    group: str = ""
    required: bool = False
    repeats: bool = False

    @property
    def positional(self) -> bool:
        return not self.names[0].startswith("-")

    @property
    def choices(self) -> list[str]:
        """The words between a form's bars. The help of a NAME or a TYPE ends with its choices."""
        if self.form in ("NAME", "TYPE"):
            return self.help.rpartition(": ")[2].split()
        return [word for word in self.form.split("|") if "|" in self.form and re.fullmatch("[a-z][a-z0-9-]*", word)]

    @property
    def takes_file(self) -> bool:
        return bool(re.search(r"OUT|FILE|PATH|\w\.\w", self.form))


@dataclass
class Command:
    name: str  # empty for the window
    summary: str
    example: str
    flags: list[Flag]

    @property
    def options(self) -> list[Flag]:
        return [flag for flag in self.flags if not flag.positional] + COMMON


COMMON = [Flag(["-h", "--help"], help="Prints a command's help"), Flag(["--version"], help="Prints the version")]

MAN_END = r""".SH EXIT STATUS
0 when done, 1 when the work failed, 2 when the command line is wrong, and 3 when diff finds differences.
.SH ENVIRONMENT
.TP
.B VOXLOUPE_SCALE
The size of the window's text and controls, from 0.5 to 4, in place of the monitor's.
.TP
.B VOXLOUPE_HTTP_TIMEOUT
The seconds that a request to a store's server may go without a byte; 10 by default.
.TP
.B VOXLOUPE_NO_INTEROP
When 1, CUDA's frames reach OpenGL through host memory.
.SH SEE ALSO
The manual starts at
.I share/doc/voxloupe/README.md
under the installation's prefix, such as
.IR /usr .
In the window, F1 lists the keys.
"""


def roff(text: str) -> str:
    return text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")


def synopsis(command: Command) -> str:
    words = [rf"\fB{f'voxloupe {command.name}'.strip()}\fR"]
    for flag in command.flags:
        if flag.positional:
            word = rf"\fI{flag.names[0]}\fR{'...' * flag.repeats}"
            words.append(word if flag.required else f"[{word}]")
        elif flag.required:
            words.append(rf"\fB{roff(flag.names[0])}\fR \fI{roff(flag.form)}\fR")
    return " ".join([*words, r"[\fIOPTION\fR...]"])


def man_entries(flags: list[Flag]) -> list[str]:
    lines = []
    for flag in flags:
        form = rf" \fI{roff(flag.form)}\fR" if flag.form else ""
        lines += [".TP", rf"\fB{roff(', '.join(flag.names))}\fR{form}", r"\&" + roff(flag.help)]
    return lines


def man_page(commands: list[Command], version: str) -> str:
    """A group of options that several commands have alike is given once, after the commands."""
    users: dict[tuple[str, tuple[str, ...]], list[str]] = {}
    for command in commands:
        for heading, flags in groupby(command.flags, lambda flag: "" if flag.positional else flag.group):
            users.setdefault((heading, tuple(man_entries(list(flags)))), []).append(command.name)
    shared = {group: names for group, names in users.items() if group[0] and len(names) > 1}

    lines = [f'.TH VOXLOUPE 1 "" "{version}" "User Commands"', ".nh", ".ad l", ".SH NAME"]
    lines += [r"voxloupe \- view, sample, slice and render volumes", ".SH SYNOPSIS"]
    lines += ["\n.br\n".join(map(synopsis, commands))]
    for command in commands:
        lines += [f".SH {f'VOXLOUPE {command.name.upper()}' if command.name else 'DESCRIPTION'}"]
        lines += [roff(command.summary.rstrip(".")) + "."]
        for group, names in users.items():
            if command.name in names and group not in shared:
                lines += group[1]
        lines += [".PP", "Example:", f".B {roff(command.example)}"]
    lines += [".SH OPTIONS", *man_entries(COMMON)]
    for (heading, entries), names in shared.items():
        lines += [f".SS {roff(heading)}", f"For {', '.join(name or 'the window' for name in names)}.", *entries]
    return "\n".join(lines) + "\n" + MAN_END


def bash_completion(commands: list[Command]) -> str:
    def arm(command: Command) -> str:
        lines = [f"  {command.name or '*'})", "    case $previous in"]
        for flag in command.options:
            if flag.form:
                action = "return" if flag.takes_file else f"words='{' '.join(flag.choices)}'; compopt +o default"
                lines.append(f"    {'|'.join(flag.names)}) {action} ;;")
        names = " ".join(name for flag in command.options for name in flag.names)
        return "\n".join([*lines, f"    *) [[ $current == -* ]] && words='{names}' ;;", "    esac ;;"])

    arms = "\n".join(map(arm, [*commands[1:], commands[0]]))
    return f"""_voxloupe() {{
  local current=$2 previous=$3 words=
  # Bash makes three words of --flag=value.
  [[ $previous == = ]] && previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  ((COMP_CWORD == 1)) && words='{" ".join(command.name for command in commands[1:])}'
  case ${{COMP_WORDS[1]}} in
{arms}
  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
  # The first word is a command or a file.
  if ((COMP_CWORD == 1 && ${{#COMPREPLY[@]}} > 0)); then
    compopt -o filenames
    mapfile -t -O "${{#COMPREPLY[@]}}" COMPREPLY < <(compgen -f -- "$current")
  fi
}}
complete -o default -F _voxloupe voxloupe
"""


def zsh_completion(commands: list[Command]) -> str:
    def escaped(text: str) -> str:
        return re.sub(r"[][:\\]", r"\\\g<0>", text)

    def specifications(command: Command) -> str:
        words = []
        for flag in command.options:
            action = "_files" if flag.takes_file else f"({' '.join(flag.choices)})" if flag.choices else " "
            value = f":{escaped(flag.form)}:{action}" if flag.form else ""
            for name in flag.names:
                equals = "=" if flag.form and name.startswith("--") else ""
                words.append(f"{'*' * flag.repeats}{name}{equals}[{escaped(flag.help)}]{value}")
        if any(flag.positional for flag in command.flags):
            words.append("*:file:_files")
        return " \\\n    ".join(map(shlex.quote, words))

    named = " ".join(shlex.quote(f"{command.name}:{command.summary}") for command in commands[1:])
    lines = ["#compdef voxloupe", f"local -a subcommands=({named})", "case $((CURRENT > 2)):$words[2] in"]
    for command in commands[1:]:
        lines += [f"1:{command.name})", "  shift words; ((CURRENT--))", f"  _arguments {specifications(command)} ;;"]
    lines += ["*)", "  ((CURRENT == 2)) && _describe command subcommands"]
    return "\n".join([*lines, f"  _arguments {specifications(commands[0])} ;;", "esac\n"])


def fish_completion(commands: list[Command]) -> str:
    def quoted(text: str) -> str:
        return "'" + re.sub(r"['\\]", r"\\\g<0>", text) + "'"

    any_named = "__fish_seen_subcommand_from " + " ".join(command.name for command in commands[1:])
    lines = [f"-n __fish_is_first_token -a {command.name} -d {quoted(command.summary)}" for command in commands[1:]]
    for command in commands:
        condition = f"__fish_seen_subcommand_from {command.name}" if command.name else f"not {any_named}"
        for flag in command.options:
            words = [f"-l {name[2:]}" if name.startswith("--") else f"-s {name[1:]}" for name in flag.names]
            if flag.form:
                words.append("-r" if flag.takes_file else f"-x -a {quoted(' '.join(flag.choices))}")
            lines.append(f"-n {quoted(condition)} {' '.join(words)} -d {quoted(flag.help)}")
    return "".join(f"complete -c voxloupe {line}\n" for line in lines)


def main(voxloupe: str, folder: Path) -> None:
    declared = json.loads(subprocess.check_output([voxloupe, "--dump-declarations"]))
    commands = [Command(**each | {"flags": [Flag(**flag) for flag in each["flags"]]}) for each in declared]
    version = subprocess.check_output([voxloupe, "--version"], text=True).strip()
    for name, text in {
        "voxloupe.1": man_page(commands, version),
        "voxloupe.bash": bash_completion(commands),
        "_voxloupe": zsh_completion(commands),
        "voxloupe.fish": fish_completion(commands),
    }.items():
        (folder / name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
