"""A Sphinx extension that runs a guide's `pycon` and `console` blocks, and shows their full output and their plots.

The sources write "..." for what depends on chance, so that tests/test_examples.py can check the rest.
"""

import doctest
import io
import re
import shlex
import subprocess
import sys
from contextlib import chdir, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

from matplotlib import pyplot

BLOCK = re.compile(r"^```(pycon|console)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
DRAWS = re.compile(r"plot_|plt\.|--plot")


def run_python(block, names):
    for example in doctest.DocTestParser().get_examples(block):
        with redirect_stdout(io.StringIO()) as output:
            exec(compile(example.source, "<manual>", "single"), names)
        yield ">>> " + example.source.rstrip().replace("\n", "\n... ") + "\n" + output.getvalue()
    for number in pyplot.get_fignums():
        pyplot.figure(number).savefig(f"{number}.png", dpi=150)
    pyplot.close("all")


def run_commands(block):
    for arguments in re.findall(r"^\$ nx-citation-gen (.*)", block, re.MULTILINE):
        command = [sys.executable, "-m", "nx_citation_gen", *shlex.split(arguments)]
        yield f"$ nx-citation-gen {arguments}\n" + subprocess.check_output(command, text=True)


def run_page(app, page, source):
    if not any(DRAWS.search(block) for _, block in BLOCK.findall(source[0])):
        return
    names, pictures = {}, Path(app.srcdir, "generated")
    pictures.mkdir(exist_ok=True)

    def with_results(match):
        language, block = match.groups()
        transcript = run_python(block, names) if language == "pycon" else run_commands(block)
        text = f"```{language}\n{''.join(transcript)}```"
        for picture in sorted(Path().glob("*.png")):
            name = f"{page}_{match.start()}_{picture.name}"
            (pictures / name).write_bytes(picture.read_bytes())
            picture.unlink()
            text += f"\n\n```{{image}} generated/{name}\n:alt: The plot that this example draws\n:scale: 67%\n```"
        return text

    with TemporaryDirectory() as folder, chdir(folder), pyplot.rc_context({"figure.figsize": (6.4, 4)}):
        source[0] = BLOCK.sub(with_results, source[0])


def setup(app):
    pyplot.switch_backend("agg")
    app.connect("source-read", run_page)
