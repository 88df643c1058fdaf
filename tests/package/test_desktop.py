"""The desktop entry, the man page and the completions."""

import gzip
import re
import shlex
import shutil

import pytest


@pytest.fixture(scope="module")
def flags(output, installed):
    """Each command's long flags, as its --help gives them. The window's name is empty."""
    program = installed / "bin/voxloupe"
    names = re.findall(r"(?m)^ *([a-z]+) +[A-Z]", output(program, "--help").split("Commands,")[1])
    assert {"info", "doctor"} <= set(names)
    helps = {name: output(program, *name.split(), "--help") for name in ["", *names]}
    return {name: set(re.findall(r"(?m)^ {2,12}(?:-\w, *)?(--[a-z-]+)", text)) for name, text in helps.items()}


def test_the_desktop_entry_opens_the_types_that_volume_files_get(output, installed, tmp_path):
    entry = installed / "share/applications/voxloupe.desktop"
    assert output("desktop-file-validate", entry) == ""
    assert (installed / "share/icons/hicolor/scalable/apps/voxloupe.svg").exists()
    shutil.copytree(installed / "share/mime", tmp_path / "mime")
    output("update-mime-database", tmp_path / "mime", XDG_DATA_HOME=str(tmp_path))
    globs = (tmp_path / "mime/globs").read_text()
    opened = set(re.search(r"MimeType=(.*);", entry.read_text())[1].split(";"))
    shared = {"application/dicom", "image/tiff", "application/x-hdf", "application/x-netcdf"}
    assert opened == set(re.findall(r"(?m)^([^#:]+):", globs)) | shared
    for name, contents, kind in [
        ("scan.nii.gz", gzip.compress(b"voxels"), "x-gzip-volume"),
        ("notes.gz", gzip.compress(b"words"), "gzip"),
        ("density.map", bytes(208) + b"MAP " + bytes(812), "x-mrc"),
        ("field.npy", b"\x93NUMPY\1\0", "x-npy"),
    ]:
        (tmp_path / name).write_bytes(contents)
        found = output("gio", "info", "-a", "standard::content-type", tmp_path / name, XDG_DATA_HOME=str(tmp_path))
        assert f"content-type: application/{kind}\n" in found


def test_the_man_page_has_every_flag(output, installed, flags):
    page = installed / "share/man/man1/voxloupe.1"
    output("mandoc", "-Tlint", "-Werror", page)
    text = re.sub(".\b", "", output("mandoc", "-Tascii", page))
    assert set(re.findall(r"(?m)^ {5,7}(?:-\w, )?(--[a-z-]+)", text)) == set().union(*flags.values())


def bash(output, installed, line):
    script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _voxloupe voxloupe "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}" """
    return output("bash", "-c", script, installed / "share/bash-completion/completions/voxloupe", *line.split(" "))


def fish(output, installed, line):
    script = f"source {installed}/share/fish/vendor_completions.d/voxloupe.fish; complete -C {shlex.quote(line)}"
    return re.sub(r"\t.*", "", output("fish", "--no-config", "-c", "set fish_complete_path; " + script))


def zsh(output, installed, line):
    """Completion runs only in a terminal, where it is made to list the words alone."""
    setup = f"""PS1=; fpath=({installed}/share/zsh/site-functions $fpath); autoload compinit; compinit -uD
        compadd() {{ local -a m; builtin compadd -O m "$@"; print -rl -- @@$^m }}
        list() {{ _main_complete; print FINI''SHED }}; zle -C list list-choices list; bindkey '^T' list"""
    script = """zmodload zsh/zpty; zpty shell zsh -fi; zpty -w shell "${1//$'\\n'/;}"; zpty -wn shell "$2"$'\\C-T'
        zpty -r shell seen '*FINISHED*'; print -r -- $seen"""
    return " ".join(re.findall(r"@@([a-z-]+)", output("timeout", 20, "zsh", "-fc", script, "zsh", setup, line)))


@pytest.mark.parametrize("shell", [bash, fish, zsh])
def test_commands_flags_and_choices_are_completed(output, installed, flags, shell):
    def offered(line):
        return set(shell(output, installed, line).split())

    assert offered("voxloupe ren") == {"render"}
    assert offered("voxloupe slice scan.nii --filter ") == {"point", "linear", "exact", "cubic"}
    assert offered("voxloupe --colormap ma") == {"magma", "magenta"}
    assert offered("voxloupe render --preset ct-l") == {"ct-lung"}
    for name in "", "info", "render":
        assert offered(f"voxloupe {name} --".replace("  ", " ")) == flags[name]
